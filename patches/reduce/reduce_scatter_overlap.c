#include "patches/support/mpich_parameter.h"
#include "patches/support/stage.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

extern const struct fix reduce_scatter_overlap;

enum { SHORTEST_PAIRWISE = 512 * 1024 };

/* A site or a vendor may have chosen the pairwise algorithm for any call. */
static bool is_tuned;

static const char *read_tuning(void)
{
    static const char names[][40] = {"REDUCE_SCATTER_INTRA_ALGORITHM",
                                     "IREDUCE_SCATTER_INTRA_ALGORITHM",
                                     "COLL_SELECTION_TUNING_JSON_FILE"};
    is_tuned = fix_is_forced(&reduce_scatter_overlap);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_tuned |= mpich_parameter_text(names[i]) != NULL;
    return NULL;
}

/* This rank's count, if its block overlaps the start of the buffer in a pairwise call; or 0. */
static mpi_count overlapping_count(const struct reduce_call *call)
{
    const int rank = comm_rank(call->comm), ranks = comm_size(call->comm);
    if (rank < 1 || !call->recvcounts.wide || comm_is_inter(call->comm))
        return 0;
    const mpi_count own = mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)rank);
    mpi_count all = 0;
    for (int i = 0; i < ranks; i++) {
        if (i <= rank && all >= own)
            return 0;
        all += mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)i);
    }
    return is_tuned || block_bytes(all, call->datatype) >= SHORTEST_PAIRWISE ? own : 0;
}

static int watch(struct reduce_call *call, const struct step *next)
{
    const enum form form = call->symbol->form;
    const mpi_count count = call->sendbuf == MPI_IN_PLACE ? overlapping_count(call) : 0;
    struct buffer_span span;
    if (count <= 0 || call->recvbuf == MPI_IN_PLACE || !buffer_span(count, call->datatype, &span) ||
        span.length != span.data || span.data == 0)
        return pass_on(call, next);
    if (!world_exists())
        fix_give_up(&reduce_scatter_overlap, "the program uses only sessions");
    if (!world_exists() || !fix_engage(&reduce_scatter_overlap))
        return pass_on(call, next);

    const size_t lead = (size_t)span.first % _Alignof(max_align_t);
    struct stage stage = {COPY_LAST, malloc(lead + span.length), .buffer = call->recvbuf,
                          .count = count, .type = call->datatype};
    call->sendbuf = call->recvbuf;
    call->recvbuf = stage.staged = displaced(stage.memory, (mpi_count)lead - span.first);
    const int error = stage_begin(&stage, form, call->comm);
    return error == MPI_SUCCESS
               ? stage_end(&stage, form, call->comm, call->request, pass_on(call, next))
               : error;
}

const struct fix reduce_scatter_overlap = {
    .id = "reduce-scatter-overlap",
    .summary = "MPI_Reduce_scatter with MPI_IN_PLACE aborts if a rank's block is longer than all "
               "before it",
    .cause = "From 512 KiB on, MPICH reduces the block where it lies, and then copies it to the "
             "start of the buffer. A build that checks its copies, such as Debian's, refuses one "
             "that overlaps.",
    .repair = "Such a rank receives its block in other memory, which is then copied. The messages "
              "stay the same.",
    .limits = "The rank needs memory for its block, and makes one more copy, also on a build that "
              "does not check. A program that uses only sessions is not mended.",
    .calls = "MPI_Reduce_scatter",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .after_start = read_tuning,
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_CALLS(Reduce_scatter, ANY_FORM, WITH_IN_PLACE, watch)),
};
