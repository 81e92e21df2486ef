#include "patches/support/stage.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdlib.h>

extern const struct fix reduce_scatter_padded;

static bool is_padded_and_ordered(const struct reduce_call *call)
{
    mpi_count first, length;
    int commutes = 1;
    return call->op && call->op != MPI_OP_NULL && !mpi_is_built_in(call->op) &&
           mpi_Op_commutative(call->op, &commutes) == MPI_SUCCESS && !commutes &&
           block_bytes(1, call->datatype) > 0 &&
           mpi_Type_get_true_extent_x(call->datatype, &first, &length) == MPI_SUCCESS &&
           length != extent_of(call->datatype);
}

/* Each rank's count, if all are the same, or else 0. */
static mpi_count even_share(const struct reduce_call *call, int ranks)
{
    if (call->symbol->function == CALL_Reduce_scatter_block)
        return call->count;
    if (!call->recvcounts.wide)
        return 0;
    const mpi_count share = mpi_counts_at(call->recvcounts, call->symbol->large, 0);
    for (size_t rank = 1; rank < (size_t)ranks; rank++)
        if (mpi_counts_at(call->recvcounts, call->symbol->large, rank) != share)
            return 0;
    return share;
}

static int reduce_all(const struct reduce_call *call, mpi_count share, struct buffer_span span)
{
    const enum form form = call->symbol->form;
    const size_t lead = (size_t)span.first % _Alignof(max_align_t);
    struct stage stage = {COPY_LAST, malloc(lead + span.length), .buffer = call->recvbuf,
                          .count = share, .type = call->datatype};
    struct reduce_call whole = *call;
    whole.sendbuf = call->sendbuf == MPI_IN_PLACE ? call->recvbuf : call->sendbuf;
    whole.recvbuf = displaced(stage.memory, (mpi_count)lead - span.first);
    whole.count = share * comm_size(call->comm);
    stage.staged =
        displaced(whole.recvbuf, comm_rank(call->comm) * share * extent_of(call->datatype));
    int error = stage_begin(&stage, form, call->comm);
    if (error != MPI_SUCCESS)
        return error;
    error = reissue(&whole, &reduce_scatter_padded, CALL_Allreduce, form, !fits_int(whole.count));
    return stage_end(&stage, form, call->comm, call->request, error);
}

static int watch(struct reduce_call *call, const struct step *next)
{
    const int ranks = is_padded_and_ordered(call) ? comm_size(call->comm) : 0;
    const mpi_count share = ranks > 0 && !(ranks & (ranks - 1)) && !comm_is_inter(call->comm)
                                ? even_share(call, ranks)
                                : 0;
    struct buffer_span span;
    if (share <= 0 || share > INT64_MAX / ranks || call->recvbuf == MPI_IN_PLACE ||
        !buffer_span(share * ranks, call->datatype, &span))
        return pass_on(call, next);
    if (!world_exists())
        fix_give_up(&reduce_scatter_padded, "the program uses only sessions");
    if (!world_exists() ||
        !fix_engage_on(&reduce_scatter_padded, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    if (ranks > 1)
        return reduce_all(call, share, span);

    /* This request may be a handle that all finished calls share, so no copy can hang on it. */
    call->count = share;
    return reissue(call, &reduce_scatter_padded, CALL_Allreduce, call->symbol->form,
                   !fits_int(share));
}

static int begin_watching(struct operation_call *call, const struct step *next)
{
    if (!call->commute)
        fix_arm(&reduce_scatter_padded);
    return pass_on(call, next);
}

const struct fix reduce_scatter_padded = {
    .id = "reduce-scatter-padded",
    .summary = "A reduce-scatter gives wrong numbers if its operation does not commute and its "
               "datatype has padding",
    .cause = "MPICH's algorithm for equal blocks on a power of two of ranks steps through the "
             "buffers by the true extent, and not by the extent.",
    .repair = "The ranks make an MPI_Allreduce of the same form, and each keeps its block. These "
              "calls are watched only after the program has created such an operation.",
    .limits = "Each rank needs memory like its send buffer. A program that uses only sessions is "
              "not mended.",
    .calls = "MPI_Reduce_scatter MPI_Reduce_scatter_block",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Op_create, begin_watching)),
    .late_hooks = HOOKS(ON(Reduce_scatter, watch), ON(Reduce_scatter_block, watch)),
};
