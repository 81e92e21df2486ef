/* The individual and the shared pointer seek MPI_SEEK_END in a view that starts at byte 8 and shows
 * two ints of every five, while the file grows int by int.
 * Right: the position is the number of ints that the view shows of the file.
 *
 * fix: file-seek-end
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * refused on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "expect.h"

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "file_seek_end_view.tmp");
    MPI_Datatype tile = resized(vector_of(2, 1, 2, MPI_INT), 5 * sizeof(int));
    MPI_File_set_view(file, 8, MPI_INT, tile, "native", MPI_INFO_NULL);
    for (int ints = 1, shown = 0; ints <= 12; ints++) {
        MPI_Offset position = -1;
        shown += ints % 5 == 1 || ints % 5 == 3;
        MPI_File_set_size(file, 8 + ints * (MPI_Offset)sizeof(int));
        MPI_File_seek_shared(file, 0, MPI_SEEK_END);
        MPI_File_get_position_shared(file, &position);
        expect("the shared position", position, shown);
        if (rank == 0) {
            MPI_File_seek(file, 0, MPI_SEEK_END);
            MPI_File_get_position(file, &position);
            expect("the position", position, shown);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Type_free(&tile);
    MPI_File_close(&file);
    return finish();
}
