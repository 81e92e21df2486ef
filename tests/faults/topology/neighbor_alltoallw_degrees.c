/* Neighbourhood all-to-alls on the edges 0 -> 1, 0 -> 2 and 1 -> 2, so that one rank only sends and
 * one only receives. Right: every edge delivers its value.
 *
 * fix: neighbor-alltoallw-degrees
 * ranks: 3
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.0.3
 * also healthy on: mpich-4.1.1
 * also refused on: mpich-3.4.3 debian-openmpi
 */
#include "neighbor.h"

int main(int argc, char **argv)
{
    static const int sources[] = {0, 1}, ranks_above[] = {1, 2, 2}, wanted[MOST_BLOCKS] = {1, 100};
    MPI_Comm graph;
    begin(&argc, &argv);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, world_rank, sources, MPI_UNWEIGHTED,
                                   2 - world_rank, &ranks_above[world_rank], MPI_UNWEIGHTED,
                                   MPI_INFO_NULL, 0, &graph);
    check_neighbors("one-way graph", graph, world_rank, wanted);
    return finish();
}
