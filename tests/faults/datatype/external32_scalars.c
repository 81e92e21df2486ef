/* MPI_Pack_external and MPI_Unpack_external of floating point, complex and 64-bit numbers, and of
 * wchar_t. Right: each number, or part of one, is big-endian, and a wchar_t takes 2 bytes.
 *
 * fix: external32-scalars
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich debian-openmpi
 * also fails on: mpich-3.4.3 mpich-5.0.2 openmpi-5.0.11 intel-2021.17.0 mvapich-4.1
 */
#include "external32.h"

#include <wchar.h>

int main(int argc, char **argv)
{
    static const char floats[] = "3f800000 40000000";
    static const char doubles[] = "3ff0000000000000 4000000000000000";
    start(&argc, &argv);
    expect_external32("MPI_FLOAT", (float[]){1, 2}, 2, MPI_FLOAT, floats);
    expect_external32("MPI_COMPLEX", (float[]){1, 2}, 1, MPI_COMPLEX, floats);
    expect_external32("MPI_DOUBLE", (double[]){1, 2}, 2, MPI_DOUBLE, doubles);
    expect_external32("MPI_DOUBLE_COMPLEX", (double[]){1, 2}, 1, MPI_DOUBLE_COMPLEX, doubles);
    expect_external32("MPI_C_DOUBLE_COMPLEX", (double[]){1, 2}, 1, MPI_C_DOUBLE_COMPLEX, doubles);
    expect_external32("MPI_LONG_LONG", &(long long){0x102}, 1, MPI_LONG_LONG, "0000000000000102");
    expect_external32("MPI_WCHAR", (wchar_t[]){0x8102, 3}, 2, MPI_WCHAR, "8102 0003");
    return finish();
}
