#include "shim/communicator.h"

bool world_exists(void)
{
    int initialized = 0, finalized = 0;
    mpi_Initialized(&initialized);
    mpi_Finalized(&finalized);
    return initialized && !finalized;
}

int comm_peers(mpi_comm comm)
{
    int size = 0;
    if (!comm_is_inter(comm))
        return comm_size(comm);
    mpi_Comm_remote_size(comm, &size);
    return size;
}

bool comm_is_root(mpi_comm comm, int root)
{
    return root == (comm_is_inter(comm) ? MPI_ROOT : comm_rank(comm));
}

struct degrees comm_degrees(mpi_comm comm)
{
    struct degrees degrees = {0};
    int topology = MPI_UNDEFINED, weighted;
    if (comm != MPI_COMM_NULL)
        mpi_Topo_test(comm, &topology);
    if (topology == MPI_CART) {
        mpi_Cartdim_get(comm, &degrees.in);
        degrees.out = degrees.in *= 2;
    } else if (topology == MPI_GRAPH) {
        mpi_Graph_neighbors_count(comm, comm_rank(comm), &degrees.in);
        degrees.out = degrees.in;
    } else if (topology == MPI_DIST_GRAPH) {
        mpi_Dist_graph_neighbors_count(comm, &degrees.in, &degrees.out, &weighted);
    }
    return degrees;
}

int comm_make_private(mpi_comm comm, mpi_comm *alone)
{
    const int rank = comm_rank(comm);
    mpi_group all, me;
    int error = mpi_Comm_group(comm, &all);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Group_incl(all, 1, &rank, &me);
    if (error == MPI_SUCCESS) {
        error = mpi_Comm_create_group(comm, me, 0, alone);
        mpi_Group_free(&me);
    }
    mpi_Group_free(&all);
    return error;
}

int comm_raise(mpi_comm comm, int error)
{
    mpi_Comm_call_errhandler(comm, error);
    return error;
}
