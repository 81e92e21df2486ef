/* A ring is made as a distributed graph, in both ways, from a Cartesian and from a graph
 * communicator. Right: it has that topology, and each rank gets its neighbour's int.
 *
 * fix: dist-graph-of-grid
 * ranks: 2
 * fails by: wrong-result
 * fails on: openmpi-5.0.11
 * also fails on: openmpi-5.0.5
 * also idle on: debian-openmpi
 */
#include "collective.h"

static void make_rings(MPI_Comm parent)
{
    const int other = 1 - world_rank, one = 1;
    for (int is_adjacent = 0; is_adjacent <= 1; is_adjacent++) {
        MPI_Comm ring;
        int topology, got = -1;
        if (is_adjacent)
            MPI_Dist_graph_create_adjacent(parent, 1, &other, &one, 1, &other, &one, MPI_INFO_NULL,
                                           0, &ring);
        else
            MPI_Dist_graph_create(parent, 1, &world_rank, &one, &other, &one, MPI_INFO_NULL, 0,
                                  &ring);
        MPI_Topo_test(ring, &topology);
        if (!expect("the topology", topology, MPI_DIST_GRAPH))
            _Exit(1);
        MPI_Neighbor_allgather(&world_rank, 1, MPI_INT, &got, 1, MPI_INT, ring);
        compare(got, other, "the neighbour's int");
        MPI_Comm_free(&ring);
    }
    MPI_Comm_free(&parent);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm parent;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){1}, 0, &parent);
    make_rings(parent);
    MPI_Graph_create(MPI_COMM_WORLD, 2, (int[]){1, 2}, (int[]){1, 0}, 0, &parent);
    make_rings(parent);
    return finish();
}
