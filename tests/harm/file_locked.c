/* The last rank holds an advisory lock on the output file, to keep other jobs away from it. Two
 * aggregators write, through views with gaps. Afterwards the lock is still held.
 *
 * drives: write-all-sieving
 * ranks: 3
 * environment: OMPI_MCA_fcoll=vulcan OMPI_MCA_io_ompio_num_aggregators=2
 * runs on: debian-openmpi
 */
#include "expect.h"

#include <fcntl.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    static int data[64];
    MPI_File file = scratch_file(MPI_COMM_WORLD, "locked.tmp");
    const int descriptor = open("locked.tmp", O_RDWR);
    if (rank == 2)
        expect("the lock", lockf(descriptor, F_TLOCK, 0), 0);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Datatype view = vector_of(64, 1, 4, MPI_INT);
    MPI_File_set_view(file, 256 + rank * 4L, MPI_INT, view, "native", MPI_INFO_NULL);
    MPI_File_write_all(file, data, 64, MPI_INT, MPI_STATUS_IGNORE);
    MPI_Barrier(MPI_COMM_WORLD);
    expect("a test of the lock", lockf(descriptor, F_TEST, 0), rank == 2 ? 0 : -1);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Type_free(&view);
    MPI_File_close(&file);
    return finish();
}
