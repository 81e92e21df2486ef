#include "patches/collective/support/han.h"

#include "patches/support/nodes.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/mpi/communicator.h"

bool han_is_enabled(void)
{
    const int *priority = open_mpi_parameter("coll_han_priority");
    return priority && *priority > 0;
}

bool han_may_serve(mpi_comm comm)
{
    return comm_size(comm) > 1 && !comm_is_inter(comm) && open_mpi_may_span_nodes(comm);
}
