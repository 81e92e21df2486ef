/* In atomic mode, rank 0 writes a strided region again and again, with one value for each pass,
 * while rank 1 reads it. Every other access is non-blocking. Right: each read sees only one pass.
 *
 * fix: file-atomic-mode
 * ranks: 2
 * tries: 5
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.1.1 openmpi-4.1.6
 * also healthy on: openmpi-5.0.11
 */
#include "collective.h"

enum { PIECES = 64, PIECE = 1024, INTS = PIECES * PIECE, PASSES = 300 };

static int data[INTS];

static void access_once(MPI_File file, int pass)
{
    MPI_Request request = MPI_REQUEST_NULL;
    for (int i = 0; i < INTS; i++)
        data[i] = pass;
    if (world_rank == 0 && pass % 2)
        MPI_File_iwrite_at(file, 0, data, INTS, MPI_INT, &request);
    else if (world_rank == 0)
        MPI_File_write_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    else if (pass % 2)
        MPI_File_iread_at(file, 0, data, INTS, MPI_INT, &request);
    else
        MPI_File_read_at(file, 0, data, INTS, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < INTS && !failures; i += PIECE)
        compare(data[i], data[0], "the pass in piece %d", i / PIECE);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype view = vector_of(PIECES, PIECE, 8 * PIECE, MPI_INT);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "atomic.tmp");
    MPI_File_set_view(file, 0, MPI_INT, view, "native", MPI_INFO_NULL);
    MPI_File_set_atomicity(file, 1);
    if (world_rank == 0)
        access_once(file, 0);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int pass = 1; pass <= PASSES; pass++)
        access_once(file, pass);
    MPI_File_close(&file);
    MPI_Type_free(&view);
    return finish();
}
