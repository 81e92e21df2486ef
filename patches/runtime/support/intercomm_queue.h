/* Open MPI duplicates an intercommunicator by two agreements: one on the communicator of its local
 * group, and then one on itself. Neither can be given a tag. So the duplicates of one
 * intercommunicator take turns, in the order of their calls, and so does a blocking call that makes
 * a communicator from it. */
#pragma once

#include "calls/mpi.h"

/* The arguments of ompi_comm_nextcid_nb and ompi_comm_activate_nb. */
struct agreement {
    mpi_comm fresh, comm, bridge;
    const void *first, *second;
    bool sends_first;
    int mode;
};

/* Whether a duplicate of it is under way. */
bool intercomm_is_busy(mpi_comm comm);

/* For ompi_comm_idup_with_info. Unless `waits`, the duplicate is only noted. */
int intercomm_duplicate(mpi_comm comm, bool waits, void *hints, mpi_comm *newcomm,
                        mpi_request *request);

/* For every call of ompi_comm_nextcid_nb that is left as it is. */
int intercomm_agree_in_turn(const struct agreement *agreement, mpi_request *request);

/* After every call of ompi_comm_activate_nb. It may replace the request. */
int intercomm_follow_activation(mpi_comm fresh, mpi_comm comm, mpi_request *request);
