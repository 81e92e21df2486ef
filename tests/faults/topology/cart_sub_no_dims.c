/* MPI_Cart_sub that keeps no dimension, of a grid and then of the result. Right: each rank is alone
 * in a grid of no dimensions.
 *
 * fix: cart-sub-no-dims
 * ranks: 2
 * bare rank: 0
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-4.3.2 intel-2021.17.0 mvapich-4.1
 * also idle on: mpich-5.0.2 debian-openmpi
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm grid, part;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){world_size, 1}, (int[2]){0}, 0, &grid);
    for (int round = 0; round < 2; round++) {
        int size = -1, dimensions = -1;
        MPI_Cart_sub(grid, (int[2]){0}, &part);
        if (!expect("there is a communicator", part != MPI_COMM_NULL, 1))
            break;
        MPI_Comm_size(part, &size);
        MPI_Cartdim_get(part, &dimensions);
        compare(size, 1, "its size");
        compare(dimensions, 0, "its dimensions");
        MPI_Comm_free(&grid);
        grid = part;
    }
    MPI_Comm_free(&grid);
    return finish();
}
