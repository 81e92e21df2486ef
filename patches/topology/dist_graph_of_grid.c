#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_comm.h"
#include "shim/mpi/communicator.h"

extern const struct fix dist_graph_of_grid;

static int drop_old_topology(int error, const struct mpi_comm_cell *newcomm)
{
    mpi_comm graph = error == MPI_SUCCESS ? mpi_comm_load(newcomm, 0) : MPI_COMM_NULL;
    const int topology = comm_topology(graph);
    if (topology != MPI_CART && topology != MPI_GRAPH)
        return error;
    const uint32_t old = topology == MPI_CART ? OMPI_COMM_CART : OMPI_COMM_GRAPH;
    struct open_mpi_comm *const comm = (struct open_mpi_comm *)graph;
    if (comm->rank != comm_rank(graph) ||
        (comm->flags & OMPI_COMM_TOPOLOGIES) != (old | OMPI_COMM_DIST_GRAPH))
        fix_give_up(&dist_graph_of_grid,
                    "the communicator has a layout that mpimend does not know");
    else if (fix_engage(&dist_graph_of_grid))
        comm->flags &= ~old;
    return error;
}

static int after_create(struct topology_call *call, const struct step *next)
{
    return drop_old_topology(pass_on(call, next), call->newcomm);
}

static int after_adjacent(struct comm_make_call *call, const struct step *next)
{
    return drop_old_topology(pass_on(call, next), call->newcomm);
}

const struct fix dist_graph_of_grid = {
    .id = "dist-graph-of-grid",
    .summary = "Neighbourhood collectives crash on a distributed graph that was made from a "
               "Cartesian or graph communicator",
    .cause = "Open MPI duplicates the old communicator, and the copy keeps the mark of the old "
             "topology. The new graph is then read as if it were of that kind.",
    .repair = "That mark is removed from the new communicator.",
    .calls = "MPI_Dist_graph_create MPI_Dist_graph_create_adjacent",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .hooks =
        HOOKS(ON(Dist_graph_create, after_create), ON(Dist_graph_create_adjacent, after_adjacent)),
};
