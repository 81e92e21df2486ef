/* Two ranks each ask for two ints by the shared pointer, in each form, through a view with holes
 * that has only three. Right: the second rank's status counts one.
 *
 * fix: shared-read-past-end
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_fcoll=vulcan
 * fails by: wrong-result
 * fails on: debian-mpich debian-openmpi
 * also fails on: openmpi-4.1.1 openmpi-5.0.11 mpich-3.4.3 mpich-5.0.2 abi-mpich-5.0.2
 * also fails on: intel-2021.17.0 mvapich-4.1
 */
#include "collective.h"

enum { ORDERED, SPLIT, SHARED, BY_REQUEST, WAYS };

static void read_by(int way, MPI_File file, MPI_Status *status)
{
    int got[2];
    MPI_Request request;
    if (way == ORDERED)
        MPI_File_read_ordered(file, got, 2, MPI_INT, status);
    if (way == SPLIT) {
        MPI_File_read_ordered_begin(file, got, 2, MPI_INT);
        MPI_File_read_ordered_end(file, got, status);
    }
    for (int turn = 0; way >= SHARED && turn < 2; turn++) {
        if (turn == world_rank && way == SHARED) {
            MPI_File_read_shared(file, got, 2, MPI_INT, status);
        } else if (turn == world_rank) {
            MPI_File_iread_shared(file, got, 2, MPI_INT, &request);
            MPI_Wait(&request, status);
        }
        MPI_Barrier(MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_File file = scratch_file(MPI_COMM_WORLD, "shared_read_past_end.tmp");
    MPI_File_set_size(file, 5 * sizeof(int));
    MPI_File_set_view(file, 0, MPI_INT, spaced, "native", MPI_INFO_NULL);
    for (int way = 0; way < WAYS; way++) {
        int count = -1;
        MPI_Status status;
        MPI_File_seek_shared(file, 0, MPI_SEEK_SET);
        read_by(way, file, &status);
        MPI_Get_count(&status, MPI_INT, &count);
        if (!expect("the count", count, 2 - world_rank))
            _Exit(1);
    }
    MPI_File_close(&file);
    MPI_Type_free(&spaced);
    return finish();
}
