/* MPI_MIN and MPI_MAX of 1 and the largest value of each unsigned type, in every reduction.
 * Right: the minimum is 1, and the maximum is the largest value.
 *
 * fix: unsigned-minmax
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi debian-mpich
 * idle on: openmpi-4.1.6
 * also idle on: openmpi-4.1.5 openmpi-5.0.11 mpich-4.0.3 mpich-4.1.1
 * also refused on: openmpi-4.1.1 mpich-3.4.3
 */
#include "kernel.h"

// clang-format off
#define BOTH(type)                                                                                 \
    {"MPI_MIN of " #type, MPI_MIN, type, 1, UINT64_MAX, 1},                                        \
    {"MPI_MAX of " #type, MPI_MAX, type, 1, UINT64_MAX, UINT64_MAX}
// clang-format on

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const struct kernel_case kernels[] = {
        BOTH(MPI_UNSIGNED_CHAR), BOTH(MPI_UNSIGNED_SHORT),     BOTH(MPI_UNSIGNED),
        BOTH(MPI_UNSIGNED_LONG), BOTH(MPI_UNSIGNED_LONG_LONG), BOTH(MPI_UINT8_T),
        BOTH(MPI_UINT16_T),      BOTH(MPI_UINT32_T),           BOTH(MPI_UINT64_T),
    };
    check_kernels(kernels, sizeof kernels / sizeof *kernels);
    return finish();
}
