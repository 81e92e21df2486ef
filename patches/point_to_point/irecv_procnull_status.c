#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix irecv_procnull_status;

static void set_shared_status(mpi_comm comm)
{
    mpi_Sendrecv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, comm,
                 MPI_STATUS_IGNORE);
}

static int set_at_receive(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (UNLIKELY(call->source == MPI_PROC_NULL) && error == MPI_SUCCESS)
        set_shared_status(call->comm);
    return error;
}

/* A program of sessions alone has no communicator yet, so there the receives are watched. */
static const char *set_at_start(void)
{
    if (world_exists())
        set_shared_status(MPI_COMM_SELF);
    else
        fix_arm(&irecv_procnull_status);
    return NULL;
}

const struct fix irecv_procnull_status = {
    .id = "irecv-procnull-status",
    .summary = "The status of MPI_Irecv from MPI_PROC_NULL says source 0 and tag 0",
    .cause = "All receives from MPI_PROC_NULL share one request, and MPICH leaves its source and "
             "tag at 0.",
    .repair = "One empty MPI_Sendrecv at the start sets that shared status.",
    .limits = "A collective that receives from MPI_PROC_NULL within the library spoils the shared "
              "tag again, until the next MPI_Sendrecv with that source. The source stays right.",
    .calls = "MPI_Irecv",
    .upstream = "https://github.com/pmodels/mpich/pull/6819",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_NONE,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 3)}),
    .after_start = set_at_start,
    .late_hooks = HOOKS(ON_FORMS(Recv, NONBLOCKING, set_at_receive)),
};
