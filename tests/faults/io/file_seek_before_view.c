/* MPI_File_seek from MPI_SEEK_END, in a view of ints that begins at byte 16, as the file grows.
 * Right: the end is the first int of the view that lies after the file's last byte.
 *
 * fix: file-seek-before-view
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 abi-mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also refused on: debian-openmpi
 */
#include "collective.h"

int main(int argc, char **argv)
{
    enum { HEADER = 16, STEP = 10 };
    begin(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_SELF, "file_seek_before_view.tmp");
    MPI_File_set_view(file, HEADER, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
    for (int size = 0; size <= 2 * HEADER; size += sizeof(int)) {
        MPI_Offset position = -1;
        MPI_File_set_size(file, size);
        MPI_File_seek(file, STEP, MPI_SEEK_END);
        MPI_File_get_position(file, &position);
        compare(position, STEP + (size > HEADER ? (size - HEADER) / 4 : 0),
                "the position in a file of %d bytes", size);
    }
    MPI_File_close(&file);
    return finish();
}
