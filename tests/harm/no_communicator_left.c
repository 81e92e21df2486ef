/* The program has made as many communicators as MPICH allows. It then exchanges halos, whose blocks
 * are all equal, and reduces a type with gaps in place.
 *
 * drives: ineighbor-periodic neighbor-dup-edges reduce-in-place
 * ranks: 2
 * runs on: debian-mpich
 */
#include "expect.h"

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 2 * *count; i += 2)
        ((int *)inout)[i] += ((int *)in)[i];
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv), out[4] = {rank, rank, rank, rank},
              twice[] = {1 - rank, 1 - rank};
    int in[4], sums[4] = {1, -1, 2, -1}, made = 0;
    static MPI_Comm spare[1 << 16];
    MPI_Comm grid, graph;
    MPI_Op op;
    MPI_Cart_create(MPI_COMM_SELF, 2, (int[]){1, 1}, (int[]){1, 1}, 0, &grid);
    MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 2, twice, MPI_UNWEIGHTED, 2, twice,
                                   MPI_UNWEIGHTED, MPI_INFO_NULL, 0, &graph);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    while (MPI_Comm_dup(MPI_COMM_SELF, &spare[made]) == MPI_SUCCESS)
        made++;

    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid);
    expect("the grid's halo", in[3], rank);
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, graph);
    expect("the graph's halo", in[1], 1 - rank);
    MPI_Datatype every_other = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_Op_create(add, 1, &op);
    MPI_Reduce(rank ? MPI_IN_PLACE : sums, rank ? sums : NULL, 2, every_other, op, 1,
               MPI_COMM_WORLD);
    expect("the sum", sums[2], rank ? 4 : 2);
    MPI_Type_free(&every_other);
    while (made)
        MPI_Comm_free(&spare[--made]);
    return finish();
}
