/* A window of float complex numbers begins 4 bytes past a multiple of 8, as C allows. Rank 0
 * multiplies the first by 10. Right: both of its parts grow.
 *
 * fix: accumulate-misaligned
 * ranks: 2
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result crash
 * fails on: openmpi-4.0.1
 */
#include "collective.h"

int main(int argc, char **argv)
{
    static _Alignas(4096) float held[] = {0, 1, 2, 0};
    static const float factor[] = {10, 0};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(&held[1], sizeof factor, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    if (world_rank == 0)
        MPI_Accumulate(factor, 1, MPI_C_FLOAT_COMPLEX, 1, 0, 1, MPI_C_FLOAT_COMPLEX, MPI_PROD,
                       window);
    MPI_Win_fence(0, window);
    if (world_rank == 1) {
        compare((long)held[1], 10, "the real part");
        compare((long)held[2], 20, "the imaginary part");
    }
    MPI_Win_free(&window);
    return finish();
}
