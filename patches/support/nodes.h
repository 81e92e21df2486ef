#pragma once

#include "calls/mpi.h"

/* For Open MPI: whether a communicator's group may hold a process of another node. */
static inline bool open_mpi_may_span_nodes(mpi_comm comm)
{
    mpi_group group;
    if (!mpi_has(ompi_group_have_remote_peers) || mpi_Comm_group(comm, &group) != MPI_SUCCESS)
        return true;
    const bool spans_nodes = (uint8_t)mpi_ompi_group_have_remote_peers(group);
    mpi_Group_free(&group);
    return spans_nodes;
}
