/* Between two groups, MPICH gathers and scatters within a group by the binomial schedules of
 * gather-init-stale and scatter-init-restart, on a communicator that no call of ours can name. Its
 * v forms send straight to each rank. */
#include "patches/collective/substitute.h"
#include "shim/communicator.h"

extern const struct fix persistent_intercomm;

static bool is_affected(unsigned function)
{
    return function == CALL_Scatter || library_of(API_MPI)->version < VERSION(4, 2, 3);
}

static int use_the_v_form(struct collective_call *call, const struct step *next)
{
    if (!comm_is_inter(call->comm) || !is_affected(call->symbol->function) ||
        !fix_engage_as(&persistent_intercomm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    return substitute_v_form(call, &persistent_intercomm);
}

static const char *prepare(const struct library *library)
{
    (void)library;
    return mpi_has(Gatherv_init_c) ? NULL : "this library has no large counts";
}

const struct fix persistent_intercomm = {
    .id = "persistent-intercomm",
    .summary = "Persistent gathers and scatters on an intercommunicator deliver stale data",
    .details = "Each is replaced by its v form. The gathers are right from MPICH 4.2.3 on.",
    .calls = "MPI_Gather_init MPI_Allgather_init MPI_Scatter_init",
    .upstream = "https://github.com/pmodels/mpich/pull/7078",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 3, 2)}),
    .prepare = prepare,
    .hooks = HOOKS(ON_FORMS(Gather, PERSISTENT, use_the_v_form),
                   ON_FORMS(Allgather, PERSISTENT, use_the_v_form),
                   ON_FORMS(Scatter, PERSISTENT, use_the_v_form)),
};
