/* MPICH's ch4 records MPI_Ssend_init as a standard send. The request cannot be reached to correct
 * that, so each start of it becomes an MPI_Issend. It is never started itself, but keeps the
 * communicator and the datatype alive. */
#include "patches/request/requests.h"
#include "shim/communicator.h"
#include "shim/fix.h"

#include <stdlib.h>

extern const struct fix ssend_init_not_sync;

struct persistent_send {
    struct tracked tracked;
    struct point_to_point_call call;
};

static int start(struct tracked *tracked, mpi_request *stand_in)
{
    const struct point_to_point_call *call = &((struct persistent_send *)tracked)->call;
    return mpi_Issend_c(call->sendbuf, call->sendcount, call->sendtype, call->dest, call->sendtag,
                        call->comm, stand_in);
}

static int track(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || call->dest == MPI_PROC_NULL || !fix_engage(&ssend_init_not_sync))
        return error;
    fix_arm(&ssend_init_not_sync);
    struct persistent_send *send = malloc(sizeof *send);
    if (send)
        *send = (struct persistent_send){
            {.handle = mpi_request_load(call->request, 0), .start = start}, *call};
    if (send && requests_track(&send->tracked))
        return MPI_SUCCESS;
    free(send);
    return comm_raise(call->comm, MPI_ERR_NO_MEM);
}

static const char *needs_mpi_4_0(const struct library *library)
{
    if (library_function(library, "PMPI_Request_get_status_all"))
        return "it does not follow requests through the calls of MPI 4.1";
    return mpi_has(Issend_c) ? NULL : "it needs MPI 4.0";
}

const struct fix ssend_init_not_sync = {
    .id = "ssend-init-not-sync",
    .summary = "A request of MPI_Ssend_init completes before its receive is posted",
    .details = "Each start becomes an MPI_Issend, which the wait and test calls follow. They are "
               "left alone until a program first calls MPI_Ssend_init.",
    .calls = "MPI_Ssend_init",
    .upstream = "https://github.com/pmodels/mpich/pull/6635",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 3)}),
    .prepare = needs_mpi_4_0,
    .hooks = HOOKS(ON_FORMS(Ssend, PERSISTENT, track)),
    .late_hooks = HOOKS(ON_FAMILY(request, requests_follow)),
};
