/* MPI_Allgather_init on a power of two of ranks, started three times, or as often as an argument
 * says. Right: each start gathers what the buffers hold then. A rank without the preload spoils
 * the second start for all, so tests/fixes/collective/mixed.bats runs it beside one for a single
 * start.
 *
 * fix: persistent-restart
 * ranks: 4
 * seconds: 8
 * fails by: wrong-result error
 * fails on: debian-mpich
 * healthy on: mpich-4.1.1
 * also fails on: mpich-4.0.3 intel-2021.17.0
 * also healthy on: abi-mpich-5.0.2
 * also refused on: debian-openmpi
 */
#include "restart.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    if (argc > 1)
        starts = (int)strtol(argv[1], NULL, 10);
    check_root(ALLGATHER, 0);
    check_restarts((struct restart){ALLGATHER, MPI_COMM_WORLD, .count = 0});
    return finish();
}
