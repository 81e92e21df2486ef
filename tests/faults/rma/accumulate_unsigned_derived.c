/* Rank 0 offers the largest uint64_t to a maximum in rank 1's window, through a derived type.
 * Right: it replaces the 1.
 *
 * fix: accumulate-unsigned
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-5.0.11
 */
#include "collective.h"

#include <stdint.h>

int main(int argc, char **argv)
{
    static _Alignas(4096) uint64_t held = 1;
    const uint64_t largest = UINT64_MAX;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_UINT64_T), 3 * sizeof held);
    MPI_Win_create(&held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Accumulate(&largest, 1, MPI_UINT64_T, 1, 0, 1, spaced, MPI_MAX, window);
    MPI_Win_fence(0, window);
    compare(held == largest, world_rank == 1, "the window holds the largest number");
    MPI_Win_free(&window);
    MPI_Type_free(&spaced);
    return finish();
}
