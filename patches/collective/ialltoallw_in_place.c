#include "patches/support/counts.h"
#include "patches/support/mpich_parameter.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

#include <stdlib.h>

extern const struct fix ialltoallw_in_place;

struct block {
    void *address;
    mpi_count count, offset; /* the offset is that in the packed copy */
    mpi_type type;
    mpi_request
        holder; /* never started: it keeps the type and the communicator, as the call does */
};

struct exchange {
    struct record record;
    mpi_comm comm;
    int size;
    struct block *blocks;
    char *packed;
    bool is_under_way;
};

static int pack_blocks(struct record *record)
{
    struct exchange *const exchange = (struct exchange *)record;
    int error = MPI_SUCCESS;
    for (int i = 0; i < exchange->size && error == MPI_SUCCESS; i++) {
        const struct block *block = &exchange->blocks[i];
        if (block->count)
            error = buffer_pack(exchange->packed + block->offset, block->address, block->count,
                                block->type, exchange->comm);
    }
    exchange->is_under_way = error == MPI_SUCCESS;
    return exchange->is_under_way ? START_AS_USUAL : error;
}

static void unpack_blocks(struct record *record, mpi_status *status, bool is_final)
{
    struct exchange *const exchange = (struct exchange *)record;
    (void)status, (void)is_final;
    for (int i = 0; i < exchange->size && exchange->is_under_way; i++) {
        const struct block *block = &exchange->blocks[i];
        if (block->count)
            buffer_unpack(block->address, exchange->packed + block->offset, block->count,
                          block->type, exchange->comm);
    }
    exchange->is_under_way = false;
}

static void release(struct record *record)
{
    const struct exchange *exchange = (struct exchange *)record;
    for (int i = 0; exchange->blocks && i < exchange->size; i++)
        if (exchange->blocks[i].holder)
            mpi_Request_free(&exchange->blocks[i].holder);
    free(exchange->blocks);
    free(exchange->packed);
}

/* Note where each block lies, and describe it to the library as bytes. `arrays` has room for the
 * counts, the displacements and the types. False if the copy cannot be made. */
static bool describe_as_bytes(struct collective_call *call, struct exchange *exchange,
                              mpi_count *arrays)
{
    const bool large = mpi_has(Ialltoallw_c), given_large = call->symbol->large;
    const size_t size = (size_t)exchange->size, rank = (size_t)comm_rank(call->comm);
    struct mpi_type_cell *const types = (struct mpi_type_cell *)(arrays + 2 * size);
    mpi_count total = 0;
    for (size_t i = 0; i < size; i++) {
        const mpi_count count = i == rank ? 0 : mpi_counts_at(call->recvcounts, given_large, i);
        mpi_type type = mpi_type_load(call->recvtypes, i);
        const mpi_count bytes = block_bytes(count, type);
        struct block *const block = &exchange->blocks[i];
        *block =
            (struct block){displaced(call->recvbuf, mpi_counts_at(call->rdispls, given_large, i)),
                           bytes ? count : 0, total, type, NULL};
        if (bytes &&
            mpi_Recv_init(block, 0, type, (int)i, 0, call->comm, &block->holder) != MPI_SUCCESS)
            return false;
        counts_set(arrays, large, i, bytes);
        counts_set(arrays + size, large, i, total);
        mpi_type_store(types, i, MPI_BYTE);
        total += bytes;
        if (!fits_int(large ? bytes : total)) /* the schedule keeps a block's size in an int */
            return false;
    }
    call->recvbuf = exchange->packed = malloc((size_t)total + 1);
    call->recvcounts = counts_in(arrays);
    call->rdispls = counts_in(arrays + size);
    call->recvtypes = types;
    return exchange->packed != NULL;
}

static int exchange_packed(struct collective_call *call, const struct step *next, int size)
{
    static const struct record_type types[] = {
        {KIND_REQUEST, sizeof(struct exchange), .free = release, .complete = unpack_blocks},
        {KIND_REQUEST, sizeof(struct exchange), .free = release, .complete = unpack_blocks,
         .persistent = true, .start = pack_blocks},
    };
    const enum form form = call->symbol->form;
    struct exchange exchange = {
        .comm = call->comm, .size = size, .blocks = calloc((size_t)size, sizeof(struct block))};
    mpi_count *const arrays = malloc(3 * (size_t)size * sizeof *arrays);
    struct collective_call packed = *call;
    int error = START_AS_USUAL;
    if (!exchange.blocks || !arrays || !describe_as_bytes(&packed, &exchange, arrays)) {
        fix_give_up(&ialltoallw_in_place, "there is no room for a copy of the data");
        error = pass_on(call, next);
    } else if (form == PERSISTENT || (error = pack_blocks(&exchange.record)) == START_AS_USUAL) {
        error = reissue(&packed, &ialltoallw_in_place, CALL_Alltoallw, form, mpi_has(Ialltoallw_c));
        if (error == MPI_SUCCESS && form == BLOCKING) {
            unpack_blocks(&exchange.record, NULL, true);
        } else if (error == MPI_SUCCESS) {
            free(arrays);
            return record_add(&types[form == PERSISTENT], mpi_request_load(call->request, 0),
                              &exchange.record)
                       ? MPI_SUCCESS
                       : comm_raise(call->comm, MPI_ERR_NO_MEM);
        }
    }
    free(arrays);
    release(&exchange.record);
    return error;
}

static bool meets_the_fault(const struct collective_call *call, int size)
{
    const int rank = comm_rank(call->comm);
    bool differs = false;
    for (int i = 0; i < size; i++) {
        const mpi_count count = mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)i);
        if (count < 0)
            return false;
        differs |= i > rank && count > 0 &&
                   block_bytes(1, mpi_type_load(call->recvtypes, (size_t)i)) !=
                       block_bytes(1, mpi_type_load(call->recvtypes, (size_t)rank));
    }
    return differs;
}

static int watch(struct collective_call *call, const struct step *next)
{
    const int size = call->sendbuf == MPI_IN_PLACE ? comm_size(call->comm) : 0;
    if (size < 2 || !call->recvcounts.wide || !call->rdispls.wide || !call->recvtypes ||
        comm_is_inter(call->comm) || !meets_the_fault(call, size) ||
        !fix_engage(&ialltoallw_in_place))
        return pass_on(call, next);
    return exchange_packed(call, next, size);
}

/* The algorithm "nb" serves the blocking call by the non-blocking one. */
static const char *watch_blocking_call(void)
{
    const char *algorithm = mpich_parameter_text("ALLTOALLW_INTRA_ALGORITHM");
    if (algorithm && strcmp(algorithm, "nb") == 0)
        fix_arm(&ialltoallw_in_place);
    return NULL;
}

const struct fix ialltoallw_in_place = {
    .id = "ialltoallw-in-place",
    .summary = "MPI_Ialltoallw with MPI_IN_PLACE fails where the datatypes differ in size",
    .cause = "MPICH's schedule calculates the size of the block from each higher rank with this "
             "rank's own datatype. MPI_Alltoallw uses that schedule if "
             "MPIR_CVAR_ALLTOALLW_INTRA_ALGORITHM is nb.",
    .repair = "Such a call exchanges a packed copy of the blocks, in the same messages. The copy "
              "is unpacked when the request completes.",
    .limits = "The copy needs as much memory as the data. Blocks of 2 GiB or more are not mended.",
    .calls = "MPI_Ialltoallw MPI_Alltoallw_init",
    .upstream = "https://github.com/pmodels/mpich/commit/bc0a4984f6",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 1)},
                      RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .after_start = watch_blocking_call,
    .hooks = HOOKS(ON_FORMS(Alltoallw, NONBLOCKING | PERSISTENT, watch)),
    .late_hooks = HOOKS(ON_FORMS(Alltoallw, BLOCKING, watch)),
};
