/* A persistent request of MPICH whose peer is MPI_PROC_NULL. MPICH never makes one active, so a
 * non-blocking receive from MPI_PROC_NULL stands in for it from each start to its completion. */
#pragma once

#include "calls/mpi.h"

/* False without memory. The request keeps `comm` alive. */
bool null_peer_follow(mpi_request request, mpi_comm comm);
