/* MPI_Dist_graph_create over and over, on parents with different histories of non-blocking
 * collectives. Rank 2 declares many edges from rank 0 to itself. Rank 1 has none, and runs ahead
 * while rank 0 still receives its own. Right: every call returns, with those edges.
 *
 * fix: dist-graph-loop-hang
 * ranks: 3
 * tries: 10
 * seconds: 8
 * fails by: hang
 * fails on: debian-openmpi
 * healthy on: openmpi-5.0.11
 * also fails on: openmpi-4.0.1 openmpi-4.1.6 openmpi-5.0.10
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { EDGES = 100000, PARENTS = 3, GRAPHS_PER_PARENT = 9 };

static void make_graph(MPI_Comm parent)
{
    static const int zeros[EDGES], degree = EDGES;
    int in, out, weighted;
    MPI_Comm graph;
    watch_for_hang();
    MPI_Dist_graph_create(parent, world_rank == 2, zeros, &degree, zeros, MPI_UNWEIGHTED,
                          MPI_INFO_NULL, 0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &weighted);
    compare(in, world_rank ? 0 : EDGES, "in-degree");
    compare(out, world_rank ? 0 : EDGES, "out-degree");
    MPI_Comm_free(&graph);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int history = 0; history < PARENTS; history++) {
        MPI_Comm parent;
        MPI_Comm_dup(MPI_COMM_WORLD, &parent);
        for (int i = 0; i < history; i++)
            IN_FORM(NONBLOCKING, Barrier, Ibarrier, parent);
        for (int i = 0; i < GRAPHS_PER_PARENT; i++)
            make_graph(parent);
        MPI_Comm_free(&parent);
    }
    return finish();
}
