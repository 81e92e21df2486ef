/* Collectives with negative displacements, blocks of no elements and ranks without neighbours. The
 * graph's parent has an error handler and an attribute, which the graph must get and not get.
 *
 * drives: allgatherv-one-rank alltoallw-one-rank alltoallv-in-place neighbor-alltoallw-degrees
 * drives: intercomm-v-counts dist-graph-loop-hang
 * may drive: dist-graph-two-paths
 * spares: dims-create-balance topology-map
 * ranks: 3
 * runs on: debian-openmpi mpich-5.0.2
 */
#include "collective.h"

static int refuse_copy(MPI_Comm comm, int key, void *state, void *value, void *copy, int *flag)
{
    (void)comm, (void)key, (void)state, (void)value, (void)copy;
    return *flag = !expect("copy callbacks", 1, 0);
}

static void on_one_rank(void)
{
    char data[4] = "abc";
    const MPI_Datatype type = MPI_CHAR;
    int dims[2] = {0, 3}, place;
    MPI_Allgatherv("x", 1, MPI_CHAR, data + 2, (int[]){1}, (int[]){-1}, MPI_CHAR, MPI_COMM_SELF);
    MPI_Alltoallw(data + 2, (int[]){1}, (int[]){-1}, &type, data + 3, (int[]){1}, (int[]){-3},
                  &type, MPI_COMM_SELF);
    compare(data[0] == 'x' && data[1] == 'x' && data[2] == 'c', 1, "negative displacements");
    MPI_Dims_create(12, 2, dims);
    compare(dims[0], 4, "the free dimension");
    MPI_Cart_map(MPI_COMM_SELF, 0, dims, dims, &place);
    compare(place, 0, "the place in a grid of no dimensions");
}

/* Rank 0 sends to rank 1, and rank 2 has no neighbour. */
static void on_a_graph(void)
{
    const MPI_Datatype type = MPI_INT;
    const MPI_Aint zero = 0;
    const int one = 1;
    int key, got = -1;
    MPI_Comm parent, graph;
    MPI_Errhandler handler;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    MPI_Comm_create_keyval(refuse_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
    MPI_Comm_set_attr(parent, key, NULL);
    MPI_Comm_set_errhandler(parent, MPI_ERRORS_RETURN);
    MPI_Dist_graph_create(parent, world_rank == 0, (int[]){0}, &one, &one, MPI_UNWEIGHTED,
                          MPI_INFO_NULL, 0, &graph);
    MPI_Comm_get_errhandler(graph, &handler);
    compare(handler == MPI_ERRORS_RETURN, 1, "the graph's handler");
    MPI_Neighbor_alltoallw(&(int){7}, &one, &zero, &type, &got, &one, &zero, &type, graph);
    compare(got, world_rank == 1 ? 7 : -1, "the block from the neighbour");
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    on_one_rank();
    on_a_graph();

    /* No rank has a block of its own, and that displacement is far outside the buffer. */
    int data[3] = {world_rank, world_rank, world_rank}, counts[3] = {1, 1, 1},
        places[3] = {0, 1, 2};
    counts[world_rank] = 0;
    places[world_rank] = 1 << 28;
    MPI_Alltoallv(MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, data, counts, places, MPI_INT,
                  MPI_COMM_WORLD);
    compare(data[0] + 10 * data[1] + 100 * data[2], 210, "blocks in place");

    MPI_Allgatherv(&world_rank, world_rank % 2, MPI_INT, data, (int[]){1 - world_rank % 2, 0},
                   (int[]){0, 0}, MPI_INT, even_and_odd());
    compare(data[0], world_rank % 2 ? 0 : 1, "data in one direction");
    return finish();
}
