/* Neighbourhood all-to-alls on graphs with three edges between two ranks and two loops at each.
 * Right (MPI 4.0, section 8.6): as if sends and receives were posted in the order of the lists, so
 * the kth block for a rank arrives in its kth block from the sender.
 *
 * fix: neighbor-dup-edges
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * idle on: mpich-5.0.2
 * also fails on: mpich-3.4.3 mpich-4.1.1 mpich-4.3.2 mpich-5.0.1 mvapich-4.1
 * also idle on: mpich-3.3.2 debian-openmpi
 */
#include "neighbor.h"

enum { EDGES = 5 };

int main(int argc, char **argv)
{
    static const int lists[2][EDGES] = {{1, 0, 1, 1, 0}, {0, 1, 0, 0, 1}};
    int wanted[EDGES] = {0};
    MPI_Comm graph;
    begin(&argc, &argv);
    const int *const list = lists[world_rank];
    for (int block = 0; block < EDGES; block++)
        wanted[block] = 100 * list[block] + block;

    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, EDGES, list, MPI_UNWEIGHTED, EDGES, list,
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
    check_neighbors("distributed graph", graph, EDGES, wanted);
    MPI_Graph_create(MPI_COMM_WORLD, 2, (int[]){EDGES, 2 * EDGES}, (const int *)lists, 0, &graph);
    check_neighbors("graph", graph, EDGES, wanted);
    return finish();
}
