#include "patches/persistent/support/substitute.h"
#include "patches/support/counts.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdlib.h>

extern const struct fix persistent_intercomm;

static bool is_affected(unsigned function)
{
    return function == CALL_Scatter || library_of(API_MPI)->version < VERSION(4, 2, 3);
}

static int use_the_v_form(struct collective_call *call, const struct step *next)
{
    if (!comm_is_inter(call->comm) || !is_affected(call->symbol->function) ||
        !fix_engage_on(&persistent_intercomm, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    return substitute_v_form(call, &persistent_intercomm);
}

/* Its last step is a scatter within each group. */
static int give_each_count(struct reduce_call *call, const struct step *next)
{
    if (!comm_is_inter(call->comm) ||
        !fix_engage_on(&persistent_intercomm, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    const size_t ranks = (size_t)comm_size(call->comm);
    mpi_count *const counts = malloc(ranks * sizeof *counts);
    if (!counts)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    for (size_t rank = 0; rank < ranks; rank++)
        counts[rank] = call->count;
    call->recvcounts = counts_in(counts);
    const int error = reissue(call, &persistent_intercomm, CALL_Reduce_scatter, PERSISTENT, true);
    free(counts);
    return error;
}

const struct fix persistent_intercomm = {
    .id = "persistent-intercomm",
    .summary = "Persistent gathers and scatters on an intercommunicator deliver old data",
    .cause = "Within each group, MPICH uses the faulty schedules of gather-init-stale and "
             "scatter-init-restart. The gathers are right from MPICH 4.2.3.",
    .repair = "Each call is replaced by its v form, which sends straight to each rank.",
    .calls = "MPI_Gather_init MPI_Allgather_init MPI_Scatter_init MPI_Reduce_scatter_block_init",
    .upstream = "https://github.com/pmodels/mpich/pull/7078",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 3, 2)},
                      RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs =
        NEEDS({.function = "PMPI_Gatherv_init_c", .otherwise = "this library has no large counts"}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Gather, PERSISTENT, use_the_v_form),
                   ON_FORMS(Allgather, PERSISTENT, use_the_v_form),
                   ON_FORMS(Scatter, PERSISTENT, use_the_v_form),
                   ON_FORMS(Reduce_scatter_block, PERSISTENT, give_each_count)),
};
