/* A window of float complex numbers begins 4 bytes past a multiple of 8, as C allows. Rank 0 adds
 * to the first. Right: both of its parts grow.
 *
 * fix: accumulate-misaligned
 * ranks: 2
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.1.6
 */
#include "collective.h"

int main(int argc, char **argv)
{
    static _Alignas(4096) float held[] = {0, 1, 2, 0};
    static const float added[] = {10, 20};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(&held[1], sizeof added, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Accumulate(added, 1, MPI_C_FLOAT_COMPLEX, 1, 0, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM,
                       window);
    MPI_Win_fence(0, window);
    if (world_rank == 1) {
        compare((long)held[1], 11, "the real part");
        compare((long)held[2], 22, "the imaginary part");
    }
    MPI_Win_free(&window);
    return finish();
}
