#include "patches/persistent/support/null_peer.h"
#include "shim/catalogue/fix.h"

extern const struct fix persistent_proc_null;

static int follow(struct point_to_point_call *call, const struct step *next)
{
    const int peer = call->symbol->function == CALL_Recv ? call->source : call->dest;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && peer == MPI_PROC_NULL && fix_engage(&persistent_proc_null) &&
        !null_peer_follow(mpi_request_load(call->request, 0), call->comm))
        fix_give_up(&persistent_proc_null, "there is no memory");
    return error;
}

const struct fix persistent_proc_null = {
    .id = "persistent-proc-null",
    .summary = "A persistent request for MPI_PROC_NULL is never reported as complete, and has the "
               "wrong status",
    .cause = "MPICH's MPI_Start skips such a request, so it stays inactive. The -any and -some "
             "calls pass it over, and a receive's status says MPI_ANY_SOURCE.",
    .repair = "After each start, a non-blocking receive from MPI_PROC_NULL takes its place. Waits "
              "and tests are watched only after the rank has made such a request.",
    .calls = "MPI_Send_init MPI_Ssend_init MPI_Bsend_init MPI_Rsend_init MPI_Recv_init",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON_FORMS(Send, PERSISTENT, follow), ON_FORMS(Ssend, PERSISTENT, follow),
                   ON_FORMS(Bsend, PERSISTENT, follow), ON_FORMS(Rsend, PERSISTENT, follow),
                   ON_FORMS(Recv, PERSISTENT, follow)),
};
