/* MPI_SUM of 8-bit and 16-bit integers whose sums do not fit, in every reduction. The fault needs a
 * processor with AVX. Right: every element wraps around.
 *
 * fix: avx-sum-saturates
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: openmpi-4.0.5
 * also fails on: openmpi-4.1.1 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "kernel.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const struct kernel_case kernels[] = {
        {"int8_t", MPI_SUM, MPI_INT8_T, 100, 90, 190},
        {"uint8_t", MPI_SUM, MPI_UINT8_T, 200, 190, 134},
        {"unsigned char", MPI_SUM, MPI_UNSIGNED_CHAR, 200, 190, 134},
        {"short", MPI_SUM, MPI_SHORT, 30000, 20000, 50000},
        {"uint16_t", MPI_SUM, MPI_UINT16_T, 50000, 40000, 24464},
    };
    check_kernels(kernels, sizeof kernels / sizeof *kernels);
    return finish();
}
