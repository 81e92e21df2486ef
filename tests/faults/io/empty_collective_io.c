/* Collective writes and reads through a view with gaps, from buffers with gaps. Rank 1 has no
 * data. Right: the calls succeed, and rank 0 reads back what it wrote.
 *
 * fix: empty-collective-io
 * ranks: 2
 * bare rank: 0
 * fails by: wrong-result error crash
 * fails on: intel-2021.17.0
 * also fails on: intel-2021.13.0
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const int count = world_rank == 0, written[3] = {5, -1, 6};
    MPI_Status status;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "empty.tmp");
    MPI_Datatype ends = vector_of(2, 1, 2, MPI_INT),
                 tile = resized(vector_of(2, 1, 2, MPI_INT), 16);
    MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
    MPI_File_set_view(file, 0, MPI_INT, tile, "native", MPI_INFO_NULL);
    for (int offset = 0; offset < 3; offset++) {
        int read[3] = {0}, items = -1;
        compare(MPI_File_write_at_all(file, offset, written, count, ends, &status), MPI_SUCCESS,
                "the write at %d", offset);
        settle(file);
        MPI_File_read_at_all_begin(file, offset, read, count, ends);
        compare(MPI_File_read_at_all_end(file, read, &status), MPI_SUCCESS, "the split read");
        compare(MPI_File_read_at_all(file, offset, read, count, ends, &status), MPI_SUCCESS,
                "the read at %d", offset);
        MPI_Get_count(&status, ends, &items);
        compare(items, count, "the items read");
        compare(read[0] + read[1] + read[2], count ? 11 : 0, "what was read");
    }
    MPI_Type_free(&ends);
    MPI_Type_free(&tile);
    MPI_File_close(&file);
    return finish();
}
