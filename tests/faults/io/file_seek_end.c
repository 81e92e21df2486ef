/* MPI_File_seek from MPI_SEEK_END, with the default view, in files of several sizes.
 * Right: MPI_File_get_position then gives the size of the file, plus the offset.
 *
 * fix: file-seek-end
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * refused on: debian-mpich
 * also fails on: openmpi-4.0.2 openmpi-4.1.6 openmpi-5.0.5
 * also healthy on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "expect.h"

int main(int argc, char **argv)
{
    static const MPI_Offset sizes[] = {100, 1000000, 10000000, 30000001, 5000000000};
    start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_SELF, "file_seek_end.tmp");
    for (int s = 0; s < 5; s++) {
        MPI_Offset position = -1;
        MPI_File_set_size(file, sizes[s]);
        MPI_File_seek(file, -s, MPI_SEEK_END);
        MPI_File_get_position(file, &position);
        expect("the position", position, sizes[s] - s);
    }
    MPI_File_close(&file);
    return finish();
}
