/* MPI_Gather_init at each root but 1, started three times. Rank 1 always sends the same, so it may
 * lack the preload. Right: the root gets what the buffers hold at each MPI_Start.
 *
 * fix: gather-init-stale
 * ranks: 4
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.3.2
 * also fails on: mpich-4.0.3 mpich-4.1.1 mpich-4.2.2 intel-2021.17.0
 * also healthy on: mpich-4.2.3 abi-mpich-5.0.2
 * also refused on: debian-openmpi
 */
#include "restart.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    steady_rank = 1;
    for (int root = 0; root < world_size; root++)
        if (root != steady_rank)
            check_root(GATHER, root);
    return finish();
}
