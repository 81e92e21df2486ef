/* Two ranks each ask for two ints, in order, through a view with holes that has only three.
 * Right: the second rank's status counts one.
 *
 * fix: shared-read-past-end
 * ranks: 2
 * environment: OMPI_MCA_fcoll=vulcan
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: debian-openmpi openmpi-4.0.2 openmpi-5.0.11 mpich-3.4.3 mpich-5.0.2
 * also fails on: intel-2021.17.0 mvapich-4.1
 */
#include "collective.h"

int main(int argc, char **argv)
{
    int got[2], count = -1;
    MPI_Status status;
    begin(&argc, &argv);
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_INT), 2 * sizeof(int));
    MPI_File file = scratch_file(MPI_COMM_WORLD, "shared_read_past_end.tmp");
    MPI_File_set_size(file, 5 * sizeof(int));
    MPI_File_set_view(file, 0, MPI_INT, spaced, "native", MPI_INFO_NULL);
    MPI_File_read_ordered(file, got, 2, MPI_INT, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    compare(count, 2 - world_rank, "the count");
    MPI_File_close(&file);
    MPI_Type_free(&spaced);
    return finish();
}
