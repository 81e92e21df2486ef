#include "patches/reduce/support/arguments.h"
#include "patches/reduce/support/two_stages.h"
#include "patches/support/counts.h"
#include "patches/support/mpich_parameter.h"
#include "patches/support/start_and_wait.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdlib.h>

extern const struct fix reduce_lone_root;

/* The job's ranks and those on other nodes, as Hydra tells them; else 0. */
static long job_ranks, ranks_elsewhere;
static bool is_flat;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

/* On one node, or on as many simulated nodes as ranks, every rank can tell that no reduce has two
 * stages. */
static const char *count_ranks(void)
{
    const long all = number_in("PMI_SIZE"), here = number_in("MPI_LOCALNRANKS");
    const bool simulates = mpich_parameter_text("NUM_CLIQUES") ||
                           mpich_parameter_text("ODD_EVEN_CLIQUES") ||
                           mpich_parameter_text("EVEN_ODD_CLIQUES");
    job_ranks = here > 0 && !simulates ? all : 0;
    ranks_elsewhere = all - here;
    is_flat = here > 0 && here == all && (!simulates || number_in("MPIR_CVAR_NUM_CLIQUES") >= all);
    return NULL;
}

/* A communicator that the other nodes cannot fill has a second rank on this one. */
static bool may_be_alone(mpi_comm comm)
{
    const int size = comm_size(comm);
    return size > job_ranks || size <= ranks_elsewhere + 1;
}

static bool is_in_two_stages(const struct reduce_call *call)
{
    const int size = comm_size(call->comm);
    return size > 2 && call->root >= 0 && call->root < size && may_take_two_stages(call);
}

/* This copy takes the place of one that the library would make. */
static int reduce_in_place_at_0(struct reduce_call *call, const struct step *next)
{
    const int error =
        buffer_transfer(call->recvbuf, call->sendbuf, call->count, call->datatype, call->comm);
    call->sendbuf = MPI_IN_PLACE;
    return error == MPI_SUCCESS ? pass_on(call, next) : error;
}

/* A scatter with one block is a message that the program's own receives cannot match. `counts` has
 * room for rank 0's counts and displacements, all 0. */
static int forward(const struct reduce_call *call, const void *sum, mpi_count *counts)
{
    const bool large = !fits_int(call->count), is_root = comm_rank(call->comm) == call->root;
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
    int error = counts ? buffer_copy(&sum, mine, call->count, call->datatype, call->comm)
                       : comm_raise(call->comm, MPI_ERR_NO_MEM);
    if (error == MPI_SUCCESS)
        error = reduce_and_forward(call, next, MPI_IN_PLACE, sum.address, counts);
    scratch_give_back(sum.memory);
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
    const bool is_large = bytes_given(call) > MOST_BYTES_IN_ONE_STAGE;
    const bool at_risk =
        is_large && size > 2 && comm_rank(call->comm) == 0 && may_be_alone(call->comm);
    if ((size < 3 && comm_peers(call->comm) < 3) ||
        (!is_large && call->symbol->function != CALL_Reduce) ||
        !fix_engage_on(&reduce_lone_root, call->comm, at_risk))
        return pass_on(call, next);
    return start_and_wait(&call->head, &call->request, &reduce_lone_root);
}

static int mend(struct reduce_call *call, const struct step *next)
{
    if (is_flat && !comm_has_outsiders(call->comm))
        return pass_on(call, next);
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
    if (!holds_data(mine, call) || !fix_engage_on(&reduce_lone_root, call->comm, at_risk))
        return pass_on(call, next);
    return reduce_through_0(call, next, mine);
}

/* No basic type has more than 32 bytes. */
enum { LONGEST_SAFE_COUNT = MOST_BYTES_IN_ONE_STAGE / 32 };

static int watch_others(struct reduce_call *call, const struct step *next)
{
    return comm_is_inter(call->comm) ? mend(call, next) : pass_on(call, next);
}

static const char *prepare(const struct library *library)
{
    const bool is_mpich = library_is(library, LIBRARY_MPICH) && mpi_layout.abi == ABI_MPICH;
    return is_mpich ? NULL : "this fix works only with MPICH and its own ABI";
}

const struct fix reduce_lone_root = {
    .id = "reduce-lone-root",
    .summary = "MPI_Reduce of more than 2 KiB leaves out rank 0's data if it is alone on its node",
    .cause = "Above 2 KiB, MPICH's ch4 device reduces on each node, and then among the nodes. "
             "Rank 0 enters the second stage with MPI_IN_PLACE, even if it had no first stage to "
             "fill that buffer. On an intercommunicator, the other reductions have the fault too.",
    .repair = "If the root is rank 0, that rank copies its data and reduces in place. For any "
              "other root, all ranks reduce to rank 0, which forwards the result. On an "
              "intercommunicator, the non-blocking form is used. A job on one node is left alone.",
    .limits = "The repairs for other roots and for intercommunicators are job-wide. They act even "
              "if rank 0 shares its node, because the other ranks cannot know that. If they are "
              "not active, rank 0 warns, unless the launcher shows that it shares its node.",
    .calls = "MPI_Reduce MPI_Allreduce MPI_Reduce_scatter*",
    .upstream = "https://github.com/pmodels/mpich/issues/6893",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .has_job_wide_part = true,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 3)}),
    .prepare = prepare,
    .after_start = count_ranks,
    .order = ORDER_REPLACE,
    .hooks =
        HOOKS(ON_CALLS(Reduce, BLOCKING,
                       WITH_COUNT_ABOVE(LONGEST_SAFE_COUNT) | WITH_DERIVED_TYPE | WITH_CREATED_COMM,
                       mend),
              ON_CALLS(Allreduce, BLOCKING, WITH_CREATED_COMM, watch_others),
              ON_CALLS(Reduce_scatter, BLOCKING, WITH_CREATED_COMM, watch_others),
              ON_CALLS(Reduce_scatter_block, BLOCKING, WITH_CREATED_COMM, watch_others)),
};
