/* MPI_Pack_external and MPI_Unpack_external of records, pair types and a vector, against fixed
 * bytes. Right: external32 holds the elements in order, big-endian, without padding.
 *
 * fix: external32-struct
 * ranks: 1
 * fails by: wrong-result crash
 * fails on: debian-mpich openmpi-4.0.5
 * healthy on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.0.2 mpich-3.4.3 mpich-4.0.3 mpich-4.1.1 mpich-5.0.2
 * also fails on: abi-mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also healthy on: openmpi-4.1.1 openmpi-5.0.11
 */
#include "external32.h"

#include <stdint.h>

int main(int argc, char **argv)
{
    static const struct {
        char name[8];
        uint64_t number;
    } records[] = {{"one", 0x0102}, {"two", 0x0304}};
    static const struct {
        short tag;
        float real, imaginary;
    } tagged = {-2, 1, 2};
    static const struct {
        double value;
        int index;
    } located[] = {{1, 2}, {-2, 3}};
    start(&argc, &argv);
    MPI_Datatype name = vector_of(1, 8, 8, MPI_CHAR);
    MPI_Datatype types[] = {struct_of(name, MPI_UINT64_T, 8),
                            struct_of(MPI_SHORT, MPI_C_FLOAT_COMPLEX, 4),
                            vector_of(2, 2, 3, MPI_SHORT), name};
    expect_external32("records", records, 2, types[0],
                      "6f6e650000000000 0000000000000102 74776f0000000000 0000000000000304");
    expect_external32("a complex member", &tagged, 1, types[1], "fffe 3f800000 40000000");
    expect_external32("a vector", (short[]){1, 2, 0, 3, 4}, 1, types[2], "0001 0002 0003 0004");
    expect_external32("MPI_DOUBLE_INT", located, 2, MPI_DOUBLE_INT,
                      "3ff0000000000000 00000002 c000000000000000 00000003");
    expect_external32("MPI_2INT", (int[]){1, 2}, 1, MPI_2INT, "00000001 00000002");
    MPI_Datatype touching;
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){4, 8},
                           (MPI_Datatype[]){MPI_INT, vector_of(2, 1, 1, MPI_INT)}, &touching);
    touching = resized(touching, 5 * sizeof(int));
    expect_external32("members that touch", (int[]){0, 1, 2, 3, 0, 0, 4, 5, 6}, 2, touching,
                      "00000001 00000002 00000003 00000004 00000005 00000006");
    MPI_Type_free(&touching);
    for (int i = 0; i < 4; i++)
        MPI_Type_free(&types[i]);
    return finish();
}
