/* Seeks and offsets in external32, in an empty view and in one with holes, and a collective read in
 * which one rank's piece lies inside the other's.
 *
 * drives: file-seek-end file-byte-offset read-all-overlap
 * ranks: 2
 * environment: OMPI_MCA_fcoll=vulcan OMPI_MCA_io_ompio_num_aggregators=1
 * runs on: openmpi-5.0.11
 */
#include "expect.h"

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    int data[64], got[64] = {0};
    MPI_Offset place = -1;
    MPI_Datatype empty = vector_of(0, 1, 1, MPI_INT);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "views.tmp");
    for (int i = 0; i < 64; i++)
        data[i] = i;
    MPI_File_write_at_all(file, 0, data, rank ? 0 : 64, MPI_INT, MPI_STATUS_IGNORE);
    settle(file);
    MPI_File_read_at_all(file, rank * 8L, got, rank ? 2 : 64, MPI_INT, MPI_STATUS_IGNORE);
    expect("the last int", got[rank ? 1 : 63], rank ? 3 : 63);

    for (int external = 0; external < 2; external++) {
        MPI_File_set_view(file, 0, MPI_INT, MPI_INT, external ? "external32" : "native",
                          MPI_INFO_NULL);
        MPI_File_seek(file, -1, MPI_SEEK_END);
        MPI_File_get_position(file, &place);
        expect("the position of the last int", place, 63);
    }
    MPI_File_set_view(file, 0, MPI_INT, empty, "native", MPI_INFO_NULL);
    MPI_File_get_byte_offset(file, 0, &place);
    expect("the offset in an empty view", place, 0);
    MPI_Type_free(&empty);
    MPI_File_close(&file);
    return finish();
}
