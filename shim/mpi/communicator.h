/* Short questions to a communicator. MPI_COMM_NULL has no ranks, and raises no error here: that is
 * left to the call that the program made. */
#pragma once

#include "calls/mpi.h"

static inline int comm_rank(mpi_comm comm)
{
    int rank = -1;
    if (comm != MPI_COMM_NULL)
        mpi_Comm_rank(comm, &rank);
    return rank;
}

static inline int comm_size(mpi_comm comm)
{
    int size = 0;
    if (comm != MPI_COMM_NULL)
        mpi_Comm_size(comm, &size);
    return size;
}

static inline bool comm_is_inter(mpi_comm comm)
{
    int inter = 0;
    if (comm != MPI_COMM_NULL)
        mpi_Comm_test_inter(comm, &inter);
    return inter;
}

/* The ranks that a root or a destination may name: the remote group of an intercommunicator. */
int comm_peers(mpi_comm comm);

bool comm_is_root(mpi_comm comm, int root);

struct degrees {
    int in, out;
};

/* This rank's neighbours; none without a topology. */
struct degrees comm_degrees(mpi_comm comm);

/* MPI_CART, MPI_GRAPH, MPI_DIST_GRAPH or MPI_UNDEFINED. */
int comm_topology(mpi_comm comm);

/* The ranks of the sources and then of the destinations, to be freed; NULL if they cannot be had.
 */
int *comm_neighbours(mpi_comm comm, struct degrees degrees);

/* A new communicator of this rank alone, which returns its errors. It is only for the library's
 * start: later it could deadlock with one that the program is making. */
bool comm_make_alone(mpi_comm *alone);

/* Give an error to the communicator's handler, and return it. */
int comm_raise(mpi_comm comm, int error);
