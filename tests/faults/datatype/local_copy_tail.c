/* Three ints of each four are gathered into plain ints, and put into a window. The data ends 8
 * bytes after 64 KiB, within one item. Right: every int arrives.
 *
 * fix: local-copy-tail
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-4.1.6 openmpi-5.0.11
 * also idle on: openmpi-4.0.1
 */
#include "collective.h"

enum { ITEMS = 5462, INTS = 3 * ITEMS };

static int sent[4 * ITEMS], gathered[INTS];

static void check(const char *call, const int *got)
{
    for (int i = 0; i < INTS; i++)
        compare(got[i], 1 + i / 3 * 4 + i % 3, "int %d of %s", i, call);
}

int main(int argc, char **argv)
{
    int *held;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Datatype padded = resized(vector_of(1, 3, 3, MPI_INT), 4 * sizeof(int));
    for (int i = 0; i < 4 * ITEMS; i++)
        sent[i] = 1 + i;
    MPI_Allgather(sent, ITEMS, padded, gathered, INTS, MPI_INT, MPI_COMM_WORLD);
    check("MPI_Allgather", gathered);

    MPI_Win_allocate_shared(INTS * sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &held, &window);
    MPI_Win_fence(0, window);
    MPI_Put(sent, ITEMS, padded, 0, 0, INTS, MPI_INT, window);
    MPI_Win_fence(0, window);
    check("MPI_Put", held);
    MPI_Win_free(&window);
    MPI_Type_free(&padded);
    return finish();
}
