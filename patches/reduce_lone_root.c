/* Above 2 KiB, MPICH's ch4 device reduces on each node, then among the nodes to rank 0, which sends
 * the result to the root. Rank 0 enters the second stage with MPI_IN_PLACE, even if it is alone on
 * its node and so had no first stage to fill that buffer. */
#include "patches/collective/counts.h"
#include "patches/collective/mpich_parameter.h"
#include "patches/collective/start_and_wait.h"
#include "shim/buffer.h"
#include "shim/communicator.h"
#include "shim/fix.h"
#include "shim/narrow.h"
#include "shim/traits.h"

#include <stdlib.h>

extern const struct fix reduce_lone_root;

enum { MOST_SAFE_BYTES = 2048 };

/* The job's ranks and those on other nodes, as Hydra tells them; else 0. */
static long job_ranks, ranks_elsewhere;

static void count_ranks(void)
{
    const char *all = getenv("PMI_SIZE"), *here = getenv("MPI_LOCALNRANKS");
    if (!all || !here || mpich_parameter_is_set("CLIQUES"))
        return;
    job_ranks = strtol(all, NULL, 10);
    ranks_elsewhere = job_ranks - strtol(here, NULL, 10);
}

/* A communicator that the other nodes cannot fill has a second rank on this one. */
static bool may_be_alone(mpi_comm comm)
{
    const int size = comm_size(comm);
    return size > job_ranks || size <= ranks_elsewhere + 1;
}

static bool is_in_two_stages(const struct reduce_call *call)
{
    int commutes = 0;
    const int size = comm_size(call->comm);
    return size > 2 && call->root >= 0 && call->root < size && call->op != MPI_OP_NULL &&
           block_bytes(call->count, call->datatype) > MOST_SAFE_BYTES &&
           mpi_Op_commutative(call->op, &commutes) == MPI_SUCCESS && commutes;
}

static bool holds_data(const void *buffer, const struct reduce_call *call)
{
    struct buffer_span span;
    return buffer != MPI_IN_PLACE && buffer_span(call->count, call->datatype, &span) &&
           (buffer || span.first != 0);
}

/* This copy takes the place of one that the library would make. */
static int reduce_in_place_at_0(struct reduce_call *call, const struct step *next)
{
    const int error =
        buffer_transfer(call->recvbuf, call->sendbuf, call->count, call->datatype, call->comm);
    if (error != MPI_SUCCESS)
        return comm_raise(call->comm, error);
    call->sendbuf = MPI_IN_PLACE;
    return pass_on(call, next);
}

/* A scatter with one block is a message that the program's own receives cannot match. `counts` has
 * room for rank 0's counts and displacements, all 0. */
static int forward(const struct reduce_call *call, const void *sum, mpi_count *counts)
{
    const bool large = !narrow_fits(call->count), is_root = comm_rank(call->comm) == call->root;
    const mpi_count *displacements = NULL;
    if (counts) {
        counts_set(counts, large, (size_t)call->root, call->count);
        displacements = counts + comm_size(call->comm);
    }
    void *const to = is_root ? call->recvbuf : NULL;
    const mpi_count count = is_root ? call->count : 0;
    if (large)
        return mpi_Scatterv_c(sum, counts, displacements, call->datatype, to, count, call->datatype,
                              0, call->comm);
    return mpi_Scatterv(sum, (const int *)counts, (const int *)displacements, call->datatype, to,
                        (int)count, call->datatype, 0, call->comm);
}

static int reduce_and_forward(const struct reduce_call *call, const struct step *next,
                              const void *from, void *sum, mpi_count *counts)
{
    struct reduce_call to_0 = *call;
    to_0.sendbuf = from;
    to_0.recvbuf = sum;
    to_0.root = 0;
    const int error = pass_on(&to_0, next);
    return error == MPI_SUCCESS ? forward(call, sum, counts) : error;
}

/* The library's own steps in its own order, so that rounding stays the same. */
static int reduce_through_0(const struct reduce_call *call, const struct step *next,
                            const void *mine)
{
    const int size = comm_size(call->comm);
    if (comm_rank(call->comm) != 0 || size <= 0)
        return reduce_and_forward(call, next, mine, NULL, NULL);
    struct buffer_copy sum = {0};
    mpi_count *const counts = calloc(2 * (size_t)size, sizeof *counts);
    int error =
        counts ? buffer_copy(&sum, mine, call->count, call->datatype, call->comm) : MPI_ERR_NO_MEM;
    if (error == MPI_SUCCESS) {
        error = reduce_and_forward(call, next, MPI_IN_PLACE, sum.address, counts);
        buffer_release(&sum);
    } else {
        comm_raise(call->comm, error);
    }
    free(counts);
    return error;
}

/* What this rank's group reduces for the other. */
static mpi_count bytes_given(const struct reduce_call *call)
{
    const unsigned function = call->symbol->function;
    mpi_count count = function == CALL_Reduce && call->root < 0 ? 0 : call->count;
    if (function == CALL_Reduce_scatter_block)
        count *= comm_size(call->comm);
    for (int rank = 0; call->recvcounts.wide && rank < comm_size(call->comm); rank++)
        count += mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)rank);
    return block_bytes(count, call->datatype);
}

/* Each group reduces to its rank 0, on a communicator that no call of ours can name. The
 * non-blocking forms take other steps. Every rank must make the same choice, and in MPI_Reduce
 * those beside the root do not know the size. */
static int mend_between_groups(struct reduce_call *call, const struct step *next)
{
    const int size = comm_size(call->comm);
    const bool is_large = bytes_given(call) > MOST_SAFE_BYTES;
    const bool at_risk =
        is_large && size > 2 && comm_rank(call->comm) == 0 && may_be_alone(call->comm);
    if ((size < 3 && comm_peers(call->comm) < 3) ||
        (!is_large && call->symbol->function != CALL_Reduce) ||
        !fix_engage_all_ranks(&reduce_lone_root, at_risk))
        return pass_on(call, next);
    return start_and_wait(&call->head, &call->request, &reduce_lone_root);
}

__attribute__((noinline)) static int mend(struct reduce_call *call, const struct step *next)
{
    if (comm_is_inter(call->comm))
        return mend_between_groups(call, next);
    if (!is_in_two_stages(call))
        return pass_on(call, next);
    const int rank = comm_rank(call->comm);
    const bool at_risk = rank == 0 && may_be_alone(call->comm);
    if (call->root == 0) {
        const bool acts = at_risk && call->sendbuf != call->recvbuf &&
                          holds_data(call->sendbuf, call) && holds_data(call->recvbuf, call) &&
                          fix_engage(&reduce_lone_root);
        return acts ? reduce_in_place_at_0(call, next) : pass_on(call, next);
    }
    const bool in_place = rank == call->root && call->sendbuf == MPI_IN_PLACE;
    const void *const mine = in_place ? call->recvbuf : call->sendbuf;
    if (!holds_data(mine, call) || !fix_engage_all_ranks(&reduce_lone_root, at_risk))
        return pass_on(call, next);
    return reduce_through_0(call, next, mine);
}

static bool is_small(const struct reduce_call *call)
{
    enum { LARGEST_BASIC_TYPE = 32 };
    _Static_assert(LONGEST_SHORT_COUNT * LARGEST_BASIC_TYPE <= MOST_SAFE_BYTES, "short is safe");
    return call->count <= LONGEST_SHORT_COUNT && mpi_is_built_in(call->datatype);
}

static int watch_reduce(struct reduce_call *call, const struct step *next)
{
    if (LIKELY(is_small(call) && mpi_is_built_in(call->comm)))
        return pass_on(call, next);
    return mend(call, next);
}

static int watch_others(struct reduce_call *call, const struct step *next)
{
    if (LIKELY(mpi_is_built_in(call->comm)) || !comm_is_inter(call->comm))
        return pass_on(call, next);
    return mend_between_groups(call, next);
}

static const char *prepare(const struct library *library)
{
    const bool is_mpich = library_is(library, LIBRARY_MPICH) && mpi_layout.abi == ABI_MPICH;
    return is_mpich ? NULL : "it follows the steps of MPICH's reduce";
}

const struct fix reduce_lone_root = {
    .id = "reduce-lone-root",
    .summary = "MPI_Reduce of more than 2 KiB leaves out rank 0's data if it is alone on its node",
    .details =
        "At root 0, that rank copies its data and reduces in place, whatever the others do. "
        "At any other root the repair is job-wide: all reduce to rank 0, which forwards the "
        "result. So it is on an intercommunicator, where the other reductions have the fault "
        "too and the non-blocking forms take their place. Where these may not act, rank 0 "
        "says so unless the launcher shows that it has company.",
    .calls = "MPI_Reduce MPI_Allreduce MPI_Reduce_scatter*",
    .upstream = "https://github.com/pmodels/mpich/issues/6893",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 3)}),
    .prepare = prepare,
    .before_start = count_ranks,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING,
                            WITH_LONG_COUNT | WITH_DERIVED_TYPE | WITH_CREATED_COMM, watch_reduce),
                   ON_CALLS(Allreduce, BLOCKING, WITH_CREATED_COMM, watch_others),
                   ON_CALLS(Reduce_scatter, BLOCKING, WITH_CREATED_COMM, watch_others),
                   ON_CALLS(Reduce_scatter_block, BLOCKING, WITH_CREATED_COMM, watch_others)),
};
