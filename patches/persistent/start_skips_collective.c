#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix start_skips_collective;

/* The request that was freed last is the next to be handed out. */
static void leave_another_peer(mpi_comm comm)
{
    mpi_request request;
    if (comm != MPI_COMM_NULL && fix_engage(&start_skips_collective) &&
        mpi_Recv_init(NULL, 0, MPI_BYTE, 0, 0, comm, &request) == MPI_SUCCESS)
        mpi_Request_free(&request);
}

static int before_collective(struct collective_call *call, const struct step *next)
{
    leave_another_peer(call->comm);
    return pass_on(call, next);
}

static int before_reduction(struct reduce_call *call, const struct step *next)
{
    leave_another_peer(call->comm);
    return pass_on(call, next);
}

const struct fix start_skips_collective = {
    .id = "start-skips-collective",
    .summary = "MPI_Start does nothing for a persistent collective that was made after a request "
               "for MPI_PROC_NULL was freed",
    .cause = "MPICH's MPI_Start skips any request whose peer is MPI_PROC_NULL. A persistent "
             "collective does not set that field, so it keeps the value of the last request in "
             "the same memory.",
    .repair = "A persistent receive from rank 0 is made and freed just before, so that the "
              "collective inherits a real peer. That receive is never started.",
    .limits = "The fix can fail if another thread makes a request at the same moment.",
    .calls = "MPI_Barrier_init MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init "
             "MPI_Reduce*_init MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init",
    .upstream = "https://github.com/pmodels/mpich/commit/0a8e370a74",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_MPICH_CH3, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 3)},
                      RANGE_INTEL_MPI),
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, before_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, before_reduction)),
};
