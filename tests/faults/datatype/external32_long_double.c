/* MPI_Pack_external and MPI_Unpack_external of long doubles, real and complex.
 * Right: external32 holds one in 16 big-endian bytes: sign, 15 exponent and 112 fraction bits.
 *
 * fix: external32-long-double
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-4.1.6 openmpi-5.0.11 mpich-3.4.3 mpich-4.0.3 mpich-5.0.1
 * also fails on: intel-2021.17.0
 * also healthy on: openmpi-5.0.5 mpich-4.3.2 mpich-5.0.2
 */
#include "external32.h"

int main(int argc, char **argv)
{
    static const long double values[] = {-6.5L, 1 + 0x1p-60L};
    static const char wanted[] =
        "c001a000000000000000000000000000 3fff0000000000000010000000000000";
    start(&argc, &argv);
    expect_external32("MPI_LONG_DOUBLE", values, 2, MPI_LONG_DOUBLE, wanted);
    expect_external32("MPI_C_LONG_DOUBLE_COMPLEX", values, 1, MPI_C_LONG_DOUBLE_COMPLEX, wanted);
    return finish();
}
