/* MPI_Scatter_init at each root but 2, started three times.
 * Right: each rank gets its block of what the root holds at each MPI_Start.
 *
 * fix: scatter-init-restart
 * ranks: 4
 * bare rank: 2
 * seconds: 8
 * fails by: error crash
 * fails on: debian-mpich
 * healthy on: mpich-4.3.2
 * also fails on: mpich-4.0.3 mpich-4.3.1 intel-2021.17.0 mvapich-4.1
 * also healthy on: abi-mpich-5.0.2
 * also refused on: debian-openmpi
 */
#include "restart.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int root = 0; root < world_size; root++)
        if (root != 2)
            check_root(SCATTER, root);
    return finish();
}
