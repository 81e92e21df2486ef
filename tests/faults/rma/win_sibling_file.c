/* The two halves of the world make windows at the same moment, again and again. Right: each is
 * made, and a rank's memory keeps what the rank has stored in it.
 *
 * fix: win-sibling-file
 * ranks: 4
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result crash hang
 * fails on: debian-openmpi
 * healthy on: openmpi-5.0.11
 * also fails on: openmpi-4.0.2 openmpi-4.1.6
 */
#include "collective.h"

enum { ROUNDS = 100 };

int main(int argc, char **argv)
{
    MPI_Comm half;
    begin(&argc, &argv);
    print_errors();
    watch_for_hang();
    MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, world_rank, &half);
    for (int round = 0; round < ROUNDS; round++) {
        int *cell;
        MPI_Win window;
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Win_allocate(sizeof *cell, sizeof *cell, MPI_INFO_NULL, half, &cell, &window);
        *cell = world_rank;
        MPI_Barrier(MPI_COMM_WORLD);
        if (!expect("the rank in its own window", *cell, world_rank))
            _Exit(1);
        MPI_Win_free(&window);
    }
    MPI_Comm_free(&half);
    return finish();
}
