/* Collective reads in which rank 1 views a few scattered ints near the start of a file, and the
 * other ranks all of it. Right: each rank gets the ints of its view; views may overlap.
 *
 * fix: read-all-overlap
 * ranks: 3
 * bare rank: 2
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: openmpi-4.1.6
 * also fails on: openmpi-4.1.1
 * also healthy on: openmpi-4.1.5 openmpi-5.0.5
 * also refused on: openmpi-4.0.5 debian-mpich
 */
#include "expect.h"

#include <string.h>

enum { INTS = 600, PICKED = 8, STRIDE = 3 };

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    const int count = rank == 1 ? PICKED : INTS, stride = rank == 1 ? STRIDE : 1;
    int data[INTS];
    MPI_File file = scratch_file(MPI_COMM_WORLD, "read_all_overlap.tmp");
    for (int i = 0; i < INTS; i++)
        data[i] = 1000 + i;
    if (rank == 0)
        MPI_File_write_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);

    MPI_Datatype view = vector_of(count, 1, stride, MPI_INT);
    MPI_File_set_view(file, 0, MPI_INT, view, "native", MPI_INFO_NULL);
    for (int at = 0; at < 2; at++) {
        memset(data, 0, sizeof data);
        if (at)
            MPI_File_read_at_all(file, 0, data, count, MPI_INT, MPI_STATUS_IGNORE);
        else
            MPI_File_read_all(file, data, count, MPI_INT, MPI_STATUS_IGNORE);
        for (int i = 0; i < count && expect("an int", data[i], 1000 + i * stride); i++)
            ;
    }
    MPI_Type_free(&view);
    MPI_File_close(&file);
    return finish();
}
