/* Pack and unpack from MPI_BOTTOM, with a type of absolute addresses: every other int of an array.
 * Right: those ints make the round trip, and the ones between them are left alone.
 *
 * fix: pack-bottom
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: debian-openmpi
 * also fails on: mpich-4.0.3 intel-2021.17.0 mvapich-4.1
 * also healthy on: mpich-3.4.3
 */
#include <mpi.h>
#include <stdio.h>

enum { LENGTH = 6 };
static int values[LENGTH];

static int round_trip(MPI_Datatype type, int count, int external)
{
    char packed[64];
    int in = 0, out = 0, error;
    MPI_Aint wide_in = 0, wide_out = 0;
    for (int i = 0; i < LENGTH; i++)
        values[i] = 10 + i;
    error = external ? MPI_Pack_external("external32", MPI_BOTTOM, count, type, packed,
                                         sizeof packed, &wide_in)
                     : MPI_Pack(MPI_BOTTOM, count, type, packed, sizeof packed, &in, MPI_COMM_SELF);
    for (int i = 0; i < LENGTH; i++)
        values[i] = -1;
    error |= external ? MPI_Unpack_external("external32", packed, wide_in, &wide_out, MPI_BOTTOM,
                                            count, type)
                      : MPI_Unpack(packed, in, &out, MPI_BOTTOM, count, type, MPI_COMM_SELF);
    for (int i = 0; i < LENGTH; i++)
        error |= values[i] != (i % 2 == 0 && i / 2 < count ? 10 + i : -1);
    if (error || in != out || wide_in != wide_out)
        return printf("FAIL %s, count %d\n", external ? "external32" : "native", count);
    return 0;
}

int main(int argc, char **argv)
{
    int wrong = 0;
    MPI_Aint address;
    MPI_Datatype first, spaced;
    MPI_Init(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Get_address(values, &address);
    MPI_Type_create_hindexed_block(1, 1, &address, MPI_INT, &first);
    MPI_Type_create_resized(first, address, 2 * sizeof(int), &spaced);
    MPI_Type_commit(&spaced);
    for (int count = 1; count <= LENGTH / 2; count++)
        wrong += round_trip(spaced, count, 0) + round_trip(spaced, count, 1);
    MPI_Type_free(&first);
    MPI_Type_free(&spaced);
    if (!wrong)
        puts("PASS");
    MPI_Finalize();
    return wrong != 0;
}
