/* Each rank names edges to rank 0, each another number of them. The ranks are on two
 * simulated nodes. Right: rank 0 has them all, each time.
 *
 * fix: dist-graph-two-paths
 * ranks: 4
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * tries: 5
 * fails by: wrong-result error hang
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.2.3 mpich-4.3.2
 * also healthy on: debian-mpich
 */
#include "collective.h"

enum { RANKS = 4, ROUNDS = 300 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    for (int round = 0; round < ROUNDS; round++) {
        const int degree = 1 + (world_rank + round) % RANKS;
        int in, out, is_weighted;
        MPI_Comm graph;
        watch_for_hang();
        MPI_Dist_graph_create(MPI_COMM_WORLD, 1, &world_rank, &degree, (int[RANKS]){0},
                              (int[RANKS]){0}, MPI_INFO_NULL, 0, &graph);
        MPI_Dist_graph_neighbors_count(graph, &in, &out, &is_weighted);
        compare(in, world_rank ? 0 : RANKS * (RANKS + 1) / 2, "the in-degree of graph %d", round);
        compare(out, degree, "the out-degree of graph %d", round);
        if (failures)
            _Exit(1);
        MPI_Comm_free(&graph);
    }
    return finish();
}
