#include "patches/support/stage.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdlib.h>

extern const struct fix nbc_in_place_empty;

static mpi_type type_of_block(const struct collective_call *call, size_t peer)
{
    return call->recvtypes ? mpi_type_load(call->recvtypes, peer) : call->recvtype;
}

/* The bytes in all blocks, or -1 if no peer's count is 0. A peer whose counts are not 0 sends
 * messages, even empty ones, so a call with a type of size 0 is left alone too. */
static mpi_count bytes_beside_an_empty_block(const struct collective_call *call, size_t ranks)
{
    const size_t rank = (size_t)comm_rank(call->comm);
    bool has_empty_block = false;
    for (size_t peer = 0; peer < ranks; peer++)
        has_empty_block |= peer != rank && call->recvcounts.narrow[peer] == 0;
    mpi_count total = 0;
    for (size_t peer = 0; peer < ranks && has_empty_block; peer++) {
        const int count = call->recvcounts.narrow[peer];
        mpi_type type = type_of_block(call, peer);
        const mpi_count bytes = type ? block_bytes(count, type) : 0;
        if (count != 0 && bytes == 0)
            return -1;
        total += bytes;
    }
    return has_empty_block ? total : -1;
}

/* What the library is given to send, in one piece of memory that lasts as long as the request. */
struct packed_side {
    mpi_type *types;
    int *counts, *offsets;
    char *data;
};

static struct packed_side packed_side_make(size_t ranks, mpi_count bytes)
{
    mpi_type *const types = malloc(ranks * (sizeof(mpi_type) + 2 * sizeof(int)) + (size_t)bytes);
    int *const counts = types ? (int *)(types + ranks) : NULL;
    return types ? (struct packed_side){types, counts, counts + ranks, (char *)(counts + 2 * ranks)}
                 : (struct packed_side){0};
}

/* Fill the side in, and make one type of all the program's blocks. */
static int describe(const struct collective_call *call, size_t ranks, struct packed_side side,
                    mpi_type *all)
{
    mpi_aint *const places = malloc(ranks * sizeof *places);
    if (!places || !side.types) {
        free(places);
        return MPI_ERR_NO_MEM;
    }
    const mpi_count unit = call->recvtypes ? 1 : extent_of(call->recvtype);
    for (size_t peer = 0; peer < ranks; peer++) {
        const int count = call->recvcounts.narrow[peer];
        side.types[peer] = count ? type_of_block(call, peer) : MPI_BYTE;
        side.counts[peer] = (int)block_bytes(count, side.types[peer]);
        side.offsets[peer] = peer ? side.offsets[peer - 1] + side.counts[peer - 1] : 0;
        places[peer] = count ? call->rdispls.narrow[peer] * unit : 0;
    }
    const int error = mpi_Type_create_struct((int)ranks, call->recvcounts.narrow, places,
                                             (struct mpi_type_cell *)side.types, all);
    for (size_t peer = 0; peer < ranks; peer++)
        side.types[peer] = MPI_BYTE;
    free(places);
    return error == MPI_SUCCESS ? mpi_Type_commit(all) : error;
}

static int send_a_copy(const struct collective_call *call, const struct step *next, size_t ranks,
                       mpi_count bytes)
{
    const struct packed_side side = packed_side_make(ranks, bytes);
    mpi_type all;
    int error = describe(call, ranks, side, &all);
    if (error != MPI_SUCCESS) {
        free(side.types);
        return comm_raise(call->comm, error);
    }
    struct stage stage = {PACK_FIRST, side.types, side.data, call->recvbuf, 1, all};
    error = stage_begin(&stage, call->symbol->form, call->comm);
    mpi_Type_free(&all);
    if (error != MPI_SUCCESS)
        return error;
    struct collective_call copied = *call;
    copied.sendbuf = side.data;
    copied.sendcounts.narrow = side.counts;
    copied.sdispls.narrow = side.offsets;
    copied.sendtype = MPI_BYTE;
    copied.sendtypes = call->recvtypes ? (struct mpi_type_cell *)side.types : NULL;
    return stage_end(&stage, call->symbol->form, call->comm, call->request, pass_on(&copied, next));
}

static int watch(struct collective_call *call, const struct step *next)
{
    const bool has_types = call->symbol->function == CALL_Alltoallv || call->recvtypes;
    if (LIKELY(call->sendbuf != MPI_IN_PLACE) || call->symbol->large || !call->recvcounts.narrow ||
        !call->rdispls.narrow || !has_types || comm_is_inter(call->comm))
        return pass_on(call, next);
    const size_t ranks = (size_t)comm_size(call->comm);
    const mpi_count bytes = bytes_beside_an_empty_block(call, ranks);
    if (bytes < 0)
        return pass_on(call, next);
    if (!fits_int(bytes) || !world_exists()) {
        fix_give_up(&nbc_in_place_empty, "the rank has 2 GiB of data, or uses only sessions");
        return pass_on(call, next);
    }
    return fix_engage_on(&nbc_in_place_empty, call->comm, true)
               ? send_a_copy(call, next, ranks, bytes)
               : pass_on(call, next);
}

const struct fix nbc_in_place_empty = {
    .id = "nbc-in-place-empty",
    .summary =
        "MPI_Ialltoallv and MPI_Ialltoallw with MPI_IN_PLACE deliver wrong data, or hang, if "
        "a count is 0",
    .cause = "Open MPI's schedule leaves out an empty receive, and with it the wait that protects "
             "the block that is being sent. A rank without any data leaves out the whole call.",
    .repair = "A rank with such a count sends a packed copy of its blocks.",
    .limits = "The copy needs as much memory as the data. Not mended: 2 GiB or more, a datatype of "
              "size 0, and a program that uses only sessions.",
    .calls = "MPI_Ialltoallv MPI_Ialltoallw MPI_Alltoallv_init MPI_Alltoallw_init",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI),
    .hooks = HOOKS(ON_FORMS(Alltoallv, NONBLOCKING | PERSISTENT, watch),
                   ON_FORMS(Alltoallw, NONBLOCKING | PERSISTENT, watch)),
};
