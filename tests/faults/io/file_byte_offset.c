/* MPI_File_get_byte_offset in a view of three blocks of 2 GiB, each with a gap as long after it.
 * Right: the offset of each double. An empty view has none, but must not crash.
 *
 * fix: file-byte-offset
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: mpich-4.3.2
 * also fails on: openmpi-4.1.1 openmpi-5.0.11
 */
#include "expect.h"

enum { BLOCK = 1 << 28 };

int main(int argc, char **argv)
{
    start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_SELF, "file_byte_offset.tmp");
    MPI_Datatype tile = resized(vector_of(3, BLOCK, 2 * BLOCK, MPI_DOUBLE), 6L * BLOCK * 8);
    MPI_Offset got = -1;
    MPI_File_set_view(file, 100, MPI_DOUBLE, tile, "native", MPI_INFO_NULL);
    for (MPI_Offset offset = 7; offset < 5L * BLOCK; offset += BLOCK / 2) {
        MPI_File_get_byte_offset(file, offset, &got);
        expect("the byte offset", got, 100 + 8 * (offset / BLOCK * 2 * BLOCK + offset % BLOCK));
    }
    MPI_Type_free(&tile);
#ifdef OPEN_MPI
    tile = vector_of(0, 1, 1, MPI_DOUBLE);
    MPI_File_set_view(file, 0, MPI_DOUBLE, tile, "native", MPI_INFO_NULL);
    MPI_File_get_byte_offset(file, 0, &got);
    expect("the start of an empty view", got, 0);
    MPI_Type_free(&tile);
#endif
    MPI_File_close(&file);
    return finish();
}
