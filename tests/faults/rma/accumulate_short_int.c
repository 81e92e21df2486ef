/* Rank 0 offers two MPI_SHORT_INTs to maxima in rank 1's window. Right: all their parts arrive.
 *
 * fix: accumulate-short-int
 * ranks: 2
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "collective.h"

struct pair {
    short value;
    int index;
};

int main(int argc, char **argv)
{
    static _Alignas(4096) struct pair held[2];
    static const struct pair offered[2] = {{5, 0x11223344}, {6, 0x55667788}};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Accumulate(offered, 2, MPI_SHORT_INT, 1, 0, 2, MPI_SHORT_INT, MPI_MAXLOC, window);
    MPI_Win_fence(0, window);
    for (int i = 0; world_rank == 1 && i < 2; i++) {
        compare(held[i].value, offered[i].value, "value %d", i);
        compare(held[i].index, offered[i].index, "index %d", i);
    }
    MPI_Win_free(&window);
    return finish();
}
