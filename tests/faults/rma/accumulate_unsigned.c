/* Rank 0 offers the largest uint64_t to a maximum in rank 1's window. Right: it replaces the 1.
 *
 * fix: accumulate-unsigned
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.1.6 openmpi-5.0.11
 */
#include "collective.h"

#include <stdint.h>

int main(int argc, char **argv)
{
    static _Alignas(4096) uint64_t held = 1;
    const uint64_t largest = UINT64_MAX;
    uint64_t old;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(&held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Fetch_and_op(&largest, &old, MPI_UINT64_T, 1, 0, MPI_MAX, window);
    MPI_Win_fence(0, window);
    compare(held == largest, world_rank == 1, "the window holds the largest number");
    MPI_Win_free(&window);
    return finish();
}
