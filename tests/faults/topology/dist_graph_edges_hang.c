/* Rank 0 names a ring, with one edge twice, and rank 1 a loop at rank 0. Rank 2 names nothing.
 * Right: each rank has those neighbours, with their weights or without any.
 *
 * fix: dist-graph-edges-hang
 * ranks: 3
 * fails by: hang
 * fails on: mvapich-4.1
 * healthy on: debian-mpich
 * also fails on: mvapich-4.0
 * also refused on: debian-openmpi
 */
#include "collective.h"

enum { RANKS = 3, EDGES = 5, IN_RING = 4 };
static const int froms[EDGES] = {0, 0, 1, 2, 0}, tos[EDGES] = {1, 1, 2, 0, 0};
static const int weights[EDGES] = {1, 2, 4, 8, 16};

/* The order is the library's choice, so the lists are compared by sums. */
static void check_side(const int *mine, const int *others, int degree, const int *peers,
                       const int *got_weights)
{
    int count = 0, peer_sum = 0, weight_sum = 0;
    for (int edge = 0; edge < EDGES; edge++)
        if (mine[edge] == world_rank) {
            count++;
            peer_sum += 1 << 2 * others[edge];
            weight_sum += weights[edge] * (1 + others[edge]);
        }
    compare(degree, count, "the degree");
    for (int i = 0; i < degree; i++) {
        peer_sum -= 1 << 2 * peers[i];
        weight_sum -= got_weights ? got_weights[i] * (1 + peers[i]) : 0;
    }
    compare(peer_sum, 0, "the neighbours");
    compare(got_weights ? weight_sum : 0, 0, "the weights");
}

static void check_graph(int is_weighted)
{
    const int first = world_rank == 1 ? IN_RING : 0, count = (int[]){RANKS, 1, 0}[world_rank];
    const int *const given = !is_weighted ? MPI_UNWEIGHTED
                             : count      ? weights + first
                                          : MPI_WEIGHTS_EMPTY;
    int in, out, has_weights, peers[2][EDGES], got[2][EDGES];
    MPI_Comm graph;
    watch_for_hang();
    MPI_Dist_graph_create(MPI_COMM_WORLD, count, (int[]){0, 1, 2},
                          (int[]){world_rank == 0 ? 2 : 1, 1, 1}, tos + first, given, MPI_INFO_NULL,
                          0, &graph);
    MPI_Dist_graph_neighbors_count(graph, &in, &out, &has_weights);
    compare(has_weights, is_weighted, "it is weighted");
    MPI_Dist_graph_neighbors(graph, in, peers[0], got[0], out, peers[1], got[1]);
    check_side(tos, froms, in, peers[0], is_weighted ? got[0] : NULL);
    check_side(froms, tos, out, peers[1], is_weighted ? got[1] : NULL);
    MPI_Comm_free(&graph);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    check_graph(1);
    check_graph(0);
    return finish();
}
