/* Records of a short and an int go through a file view in external32.
 * Right: the file holds them big-endian, and they are read back as they were.
 *
 * fix: external32-struct
 * ranks: 1
 * fails by: wrong-result crash
 * fails on: debian-mpich
 * idle on: debian-openmpi
 * also fails on: mpich-4.0.3 mpich-4.3.2 intel-2021.17.0 mvapich-4.1
 */
#include "expect.h"

int main(int argc, char **argv)
{
    static const unsigned char wanted[] = {0, 1, 0, 2, 0, 0, 0, 3, 0, 4, 0, 5, 0, 0, 0, 6};
    struct {
        short pair[2];
        int number;
    } records[] = {{{1, 2}, 3}, {{4, 5}, 6}}, read[2] = {0};
    unsigned char bytes[sizeof wanted] = {0};
    start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_SELF, "external32_file.tmp");
    MPI_Datatype pair = vector_of(1, 2, 2, MPI_SHORT), record = struct_of(pair, MPI_INT, 4);
    MPI_File_set_view(file, 0, record, record, "external32", MPI_INFO_NULL);
    MPI_File_write_at(file, 0, records, 2, record, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, read, 2, record, MPI_STATUS_IGNORE);
    expect("a short", read[1].pair[1], 5);
    expect("an int", read[1].number, 6);
    MPI_File_set_view(file, 0, MPI_BYTE, MPI_BYTE, "native", MPI_INFO_NULL);
    MPI_File_read_at(file, 0, bytes, sizeof bytes, MPI_BYTE, MPI_STATUS_IGNORE);
    for (size_t i = 0; i < sizeof bytes && expect("a byte", bytes[i], wanted[i]); i++)
        ;
    MPI_Type_free(&record);
    MPI_Type_free(&pair);
    MPI_File_close(&file);
    return finish();
}
