#include "shim/mpi/communicator.h"

#include "shim/catalogue/lifecycle.h"

#include <stdlib.h>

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

int comm_topology(mpi_comm comm)
{
    int topology = MPI_UNDEFINED;
    if (comm != MPI_COMM_NULL)
        mpi_Topo_test(comm, &topology);
    return topology;
}

struct degrees comm_degrees(mpi_comm comm)
{
    struct degrees degrees = {0};
    const int topology = comm_topology(comm);
    int weighted;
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

/* Open MPI 4's MPI_Comm_create_group gives a part of a grid the whole one's topology, and
 * MPI_Cart_shift then divides by zero. `room` is for three ints in each dimension. */
static bool fills_its_grid(mpi_comm comm, int dimensions, int *room)
{
    int64_t cells = 1;
    mpi_Cart_get(comm, dimensions, room, room + dimensions, room + 2 * (size_t)dimensions);
    for (int i = 0; i < dimensions; i++)
        cells *= room[i];
    return cells == comm_size(comm);
}

int *comm_neighbours(mpi_comm comm, struct degrees degrees)
{
    const int in = degrees.in, out = degrees.out;
    /* The second half takes a distributed graph's weights. */
    int *ranks = calloc(2 * ((size_t)in + (size_t)out) + 1, sizeof *ranks);
    if (!ranks || in + out == 0)
        return ranks;
    const int topology = comm_topology(comm);
    if (topology == MPI_DIST_GRAPH) {
        int *weights = ranks + in + out;
        mpi_Dist_graph_neighbors(comm, in, ranks, weights, out, ranks + in, weights + in);
        return ranks;
    }
    if (topology == MPI_CART && !fills_its_grid(comm, in / 2, ranks)) {
        free(ranks);
        return NULL;
    }
    if (topology == MPI_GRAPH)
        mpi_Graph_neighbors(comm, comm_rank(comm), in, ranks);
    for (int i = 0; topology == MPI_CART && i < in; i += 2)
        mpi_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
    memcpy(ranks + in, ranks, (size_t)in * sizeof *ranks);
    return ranks;
}

bool comm_make_alone(mpi_comm *alone)
{
    mpi_group me;
    if (world_exists())
        return mpi_Comm_split(MPI_COMM_SELF, 0, 0, alone) == MPI_SUCCESS &&
               mpi_Comm_set_errhandler(*alone, MPI_ERRORS_RETURN) == MPI_SUCCESS;
    if (mpi_Group_from_session_pset(lifecycle_session(), "mpi://SELF", &me) != MPI_SUCCESS)
        return false;
    const int error =
        mpi_Comm_create_from_group(me, "mpimend", MPI_INFO_NULL, MPI_ERRORS_RETURN, alone);
    mpi_Group_free(&me);
    return error == MPI_SUCCESS;
}

int comm_raise(mpi_comm comm, int error)
{
    mpi_Comm_call_errhandler(comm, error);
    return error;
}
