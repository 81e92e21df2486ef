/* Neighbourhood all-to-alls on grids in which both neighbours along a dimension are one process.
 * Right (MPI 4.0, section 8.6): what is sent downwards arrives in the receiver's block for its
 * upper neighbour in that dimension, and the other way round.
 *
 * fix: ineighbor-periodic
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi debian-mpich
 * idle on: mpich-5.0.2
 * also fails on: openmpi-4.0.2 openmpi-4.0.5 openmpi-5.0.11 mpich-3.4.3 mpich-4.1.1 mpich-5.0.1
 * also fails on: intel-2021.17.0 mvapich-4.1
 * also idle on: abi-mpich-5.0.2
 */
#include "neighbor.h"

static void check_grid(const char *name, int dimensions, const int *sizes, const int *periodic)
{
    int wanted[MOST_BLOCKS] = {0};
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, dimensions, sizes, periodic, 0, &grid);
    for (int block = 0; block < 2 * dimensions; block++) {
        int neighbors[2];
        MPI_Cart_shift(grid, block / 2, 1, &neighbors[0], &neighbors[1]);
        const int source = neighbors[block % 2];
        wanted[block] = source == MPI_PROC_NULL ? UNTOUCHED : 100 * source + (block ^ 1);
    }
    check_neighbors(name, grid, 2 * dimensions, wanted);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    check_grid("ring", 1, (int[]){world_size}, (int[]){1});
    check_grid("torus", 3, (int[]){world_size, 1, 1}, (int[]){1, 1, 1});
    check_grid("partly open grid", 4, (int[]){1, 1, world_size, 1}, (int[]){1, 0, 0, 1});
    return finish();
}
