/* MPI_MIN and MPI_MAX of the MPI_OFFSET values -5 and 7, in every reduction.
 * Right: -5 and 7, since MPI_Offset is signed.
 *
 * fix: offset-minmax
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * refused on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-4.1.1 openmpi-5.0.11
 */
#include "kernel.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const struct kernel_case kernels[] = {
        {"MPI_MIN", MPI_MIN, MPI_OFFSET, (uint64_t)-5, 7, (uint64_t)-5},
        {"MPI_MAX", MPI_MAX, MPI_OFFSET, (uint64_t)-5, 7, 7},
    };
    check_kernels(kernels, sizeof kernels / sizeof *kernels);
    return finish();
}
