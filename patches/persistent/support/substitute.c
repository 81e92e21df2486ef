#include "patches/persistent/support/substitute.h"

#include "patches/support/counts.h"
#include "patches/support/mpich_parameter.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdlib.h>

int substitute_v_form(struct collective_call *call, const struct fix *fix)
{
    const unsigned function = call->symbol->function;
    const size_t peers = (size_t)comm_peers(call->comm);
    mpi_count *const counts = malloc(2 * peers * sizeof *counts);
    if (!counts)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    mpi_count *const displacements = counts + peers;
    /* It need not be valid on a rank whose arrays are not read. */
    const uint64_t count = (uint64_t)(function == CALL_Scatter ? call->sendcount : call->recvcount);
    for (size_t peer = 0; peer < peers; peer++) {
        counts[peer] = (mpi_count)count;
        displacements[peer] = (mpi_count)(peer * count);
    }
    call->sendcounts = call->recvcounts = counts_in(counts);
    call->sdispls = call->rdispls = counts_in(displacements);
    const unsigned v_form = function == CALL_Scatter  ? CALL_Scatterv
                            : function == CALL_Gather ? CALL_Gatherv
                                                      : CALL_Allgatherv;
    const int error = reissue(call, fix, v_form, call->symbol->form, true);
    free(counts);
    return error;
}

int substitute_on_all_ranks(struct collective_call *call, const struct step *next,
                            const struct fix *fix)
{
    if (comm_size(call->comm) == 0 || comm_is_inter(call->comm) ||
        !fix_engage_on(fix, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    return substitute_v_form(call, fix);
}

/* What a rank sends in an Alltoallw, or what it receives. */
struct side {
    mpi_count *counts, *offsets;
    struct mpi_type_cell *types;
};

struct block {
    mpi_count count;
    mpi_type type;
};

static struct side side_in(mpi_count *zeroed_room, int size)
{
    const size_t length = (size_t)size;
    const struct side side = {zeroed_room, zeroed_room + length,
                              (struct mpi_type_cell *)(zeroed_room + 2 * length)};
    for (size_t peer = 0; peer < length; peer++)
        mpi_type_store(side.types, peer, MPI_BYTE);
    return side;
}

static void side_set(struct side side, int peer, struct block block, mpi_count offset)
{
    side.counts[peer] = block.count;
    side.offsets[peer] = offset;
    mpi_type_store(side.types, (size_t)peer, block.type);
}

/* The child at distance d, a power of two, stands for the d ranks from itself on. At most one such
 * run wraps round the end of the buffer, and takes a type of its own. */
static int describe_subtrees(struct side side, struct block block, int root, int size,
                             mpi_type *wrapping)
{
    const mpi_count stride = block.count * extent_of(block.type);
    for (mpi_count distance = 1; distance < size; distance *= 2) {
        const int child = (int)((root + distance) % size);
        const mpi_count ranks = distance < size - distance ? distance : size - distance;
        const mpi_count beyond = child + ranks - size;
        if (beyond <= 0) {
            side_set(side, child, (struct block){ranks * block.count, block.type}, child * stride);
            continue;
        }
        const mpi_count lengths[] = {(ranks - beyond) * block.count, beyond * block.count};
        const mpi_count offsets[] = {child * stride, 0};
        int error = mpi_Type_create_hindexed_c(2, lengths, offsets, block.type, wrapping);
        if (error != MPI_SUCCESS || (error = mpi_Type_commit(wrapping)) != MPI_SUCCESS)
            return error;
        side_set(side, child, (struct block){1, *wrapping}, 0);
    }
    return MPI_SUCCESS;
}

static int as_alltoallw(struct collective_call *call, const struct fix *fix, struct side sends,
                        struct side receives)
{
    call->sendbuf = call->sendbuf == MPI_IN_PLACE ? NULL : call->sendbuf;
    call->sendcounts = counts_in(sends.counts);
    call->sdispls = counts_in(sends.offsets);
    call->sendtypes = sends.types;
    call->recvbuf = call->recvbuf == MPI_IN_PLACE ? NULL : call->recvbuf;
    call->recvcounts = counts_in(receives.counts);
    call->rdispls = counts_in(receives.offsets);
    call->recvtypes = receives.types;
    return reissue(call, fix, CALL_Alltoallw, PERSISTENT, true);
}

int substitute_binomial_root(struct collective_call *call, const struct fix *fix)
{
    const int size = comm_size(call->comm), root = call->root;
    mpi_count *const room = size > 0 ? calloc(6 * (size_t)size, sizeof *room) : NULL;
    if (!room)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    const struct side sends = side_in(room, size),
                      receives = side_in(room + 3 * (size_t)size, size);
    const struct block sent = {call->sendcount, call->sendtype};
    const struct block received = {call->recvcount, call->recvtype};

    const bool gathers = call->symbol->function == CALL_Gather;
    const struct block block = gathers ? received : sent;
    if (call->sendbuf != MPI_IN_PLACE && call->recvbuf != MPI_IN_PLACE) {
        const mpi_count own = root * block.count * extent_of(block.type);
        side_set(sends, root, sent, gathers ? 0 : own);
        side_set(receives, root, received, gathers ? own : 0);
    }
    mpi_type wrapping = MPI_DATATYPE_NULL;
    int error = describe_subtrees(gathers ? receives : sends, block, root, size, &wrapping);
    if (error == MPI_SUCCESS)
        error = as_alltoallw(call, fix, sends, receives);
    if (wrapping != MPI_DATATYPE_NULL)
        mpi_Type_free(&wrapping);
    free(room);
    return error;
}

bool substitute_knows(const struct library *library)
{
    return library->is_vendors || library_is_known(library);
}

bool substitute_matches(const struct library *library, const char *algorithm)
{
    return library->is_vendors || (!mpich_parameter_text(algorithm) &&
                                   !mpich_parameter_text("IALLTOALLW_INTRA_ALGORITHM") &&
                                   !mpich_parameter_text("COLL_SELECTION_TUNING_JSON_FILE"));
}
