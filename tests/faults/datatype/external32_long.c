/* MPI_Pack_external and MPI_Unpack_external of longs, alone and in a vector.
 * Right: external32 holds one in 4 big-endian bytes, and only a signed one has its sign extended.
 *
 * fix: external32-long
 * ranks: 1
 * fails by: wrong-result error
 * fails on: openmpi-4.1.1 mpich-3.4.3
 * healthy on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.0.5 mpich-4.0.3 intel-2021.17.0
 * also healthy on: openmpi-4.1.2 debian-mpich mpich-4.3.2
 */
#include "external32.h"

int main(int argc, char **argv)
{
    const long values[] = {0x01020304, 0, -2};
    start(&argc, &argv);
    MPI_Datatype vector = vector_of(2, 1, 2, MPI_LONG);
    expect_external32("MPI_LONG", values, 3, MPI_LONG, "01020304 00000000 fffffffe");
    expect_external32("MPI_UNSIGNED_LONG", &(unsigned long){0xfffffffe}, 1, MPI_UNSIGNED_LONG,
                      "fffffffe");
    expect_external32("a vector", values, 1, vector, "01020304 fffffffe");
    MPI_Type_free(&vector);
    return finish();
}
