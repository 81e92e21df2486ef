/* Packed messages of up to 700 kB are received as structs with gaps, as MPI_DOUBLE_INT and as
 * spaced complex numbers. Right: the buffer is as MPI_Unpack leaves it, spare room and gaps too.
 *
 * fix: ucx-split-element
 * ranks: 2
 * bare rank: 0
 * environment: MPIR_CVAR_NOLOCAL=1
 * fails by: wrong-result error crash
 * fails on: debian-mpich
 * also idle on: mpich-4.1.2 mpich-5.0.2
 */
#include "collective.h"

#include <string.h>

enum { ROOM = 2 << 20 };

static char packed[ROOM], got[ROOM], wanted[ROOM];

static void transfer(MPI_Datatype type, int count, const char *what)
{
    int size, position = 0;
    MPI_Type_size(type, &size);
    for (int i = 0; i < size * count; i++)
        packed[i] = (char)(1 + i % 61);
    if (world_rank == 0) {
        MPI_Send(packed, size * count, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
        return;
    }
    memset(got, 0, ROOM);
    memset(wanted, 0, ROOM);
    MPI_Unpack(packed, size * count, &position, wanted, count, type, MPI_COMM_WORLD);
    MPI_Recv(got, count + 1, type, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    compare(memcmp(got, wanted, ROOM) != 0, 0, "a difference in %d of %s", count, what);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    MPI_Datatype record = struct_of(MPI_CHAR, MPI_DOUBLE, 8),
                 records = vector_of(30000, 1, 2, record);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_C_DOUBLE_COMPLEX), 32);
    for (int count = 50; count <= 50000; count *= 10) {
        transfer(record, count, "a struct");
        transfer(MPI_DOUBLE_INT, count, "a pair type");
        transfer(spaced, count, "a complex number");
    }
    transfer(records, 1, "a long vector");
    MPI_Type_free(&spaced);
    MPI_Type_free(&records);
    MPI_Type_free(&record);
    return finish();
}
