#include "patches/persistent/support/send_anew.h"
#include "shim/catalogue/fix.h"

extern const struct fix ssend_init_not_sync;

static int start_synchronous(const struct point_to_point_call *call, mpi_request *send)
{
    return mpi_Issend_c(call->sendbuf, call->sendcount, call->sendtype, call->dest, call->sendtag,
                        call->comm, send);
}

static int track(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && call->dest != MPI_PROC_NULL && fix_engage(&ssend_init_not_sync) &&
        !send_anew(call, start_synchronous))
        fix_give_up(&ssend_init_not_sync, "there is no memory");
    return error;
}

const struct fix ssend_init_not_sync = {
    .id = "ssend-init-not-sync",
    .summary = "A request from MPI_Ssend_init completes before its receive is posted",
    .cause = "MPICH's ch4 device records MPI_Ssend_init as a standard send.",
    .repair = "Each start becomes an MPI_Issend. Waits and tests are watched only after the "
              "program's first MPI_Ssend_init.",
    .calls = "MPI_Ssend_init",
    .upstream = "https://github.com/pmodels/mpich/pull/6635",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 3)}),
    .needs = NEEDS(NEED_MPICH_4),
    .hooks = HOOKS(ON_FORMS(Ssend, PERSISTENT, track)),
};
