#include "patches/collective/support/han.h"

#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/mpi/communicator.h"

bool han_is_enabled(void)
{
    const int *priority = open_mpi_parameter("coll_han_priority");
    return priority && *priority > 0;
}

bool han_may_serve(mpi_comm comm)
{
    mpi_group group;
    if (comm_size(comm) < 2 || comm_is_inter(comm))
        return false;
    if (!mpi_has(ompi_group_have_remote_peers) || mpi_Comm_group(comm, &group) != MPI_SUCCESS)
        return true;
    const bool spans_nodes = (uint8_t)mpi_ompi_group_have_remote_peers(group);
    mpi_Group_free(&group);
    return spans_nodes;
}
