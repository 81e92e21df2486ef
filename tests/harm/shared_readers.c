/* Three ranks read a file by the shared pointer, up to its very end: all at once through a view
 * with holes, and then in order. The file has grown since their first read, and is cut as soon as
 * a rank returns from an ordered one. Each count must stay whole.
 *
 * spares: shared-read-past-end
 * ranks: 3
 * runs on: debian-openmpi debian-mpich mpich-5.0.2
 */
#include "collective.h"

enum { ROUNDS = 20, PIECE = 4 };

static void read_piece(MPI_File file, int in_order)
{
    int got[PIECE], count = -1;
    MPI_Status status;
    if (in_order)
        MPI_File_read_ordered(file, got, PIECE, MPI_INT, &status);
    else
        MPI_File_read_shared(file, got, PIECE, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    compare(count, PIECE, "the count of a read %s", in_order ? "in order" : "at any time");
}

static void grow_to(MPI_File file, int rounds)
{
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_File_set_size(file, (MPI_Offset)sizeof(int) * (2 * 3 * PIECE * rounds - 1));
    settle(file);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_File file = scratch_file(MPI_COMM_WORLD, "shared_readers.tmp");
    MPI_File_set_view(file, 0, MPI_INT, spaced, "native", MPI_INFO_NULL);
    grow_to(file, 1);
    read_piece(file, 1);
    grow_to(file, 1 + ROUNDS);
    for (int round = 0; round < ROUNDS; round++)
        read_piece(file, 0);
    for (int round = 0; round < ROUNDS; round++) {
        grow_to(file, 1);
        MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
        read_piece(file, 1);
        MPI_File_set_size(file, 0);
    }
    MPI_File_close(&file);
    MPI_Type_free(&spaced);
    return finish();
}
