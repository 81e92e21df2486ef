/* A collective read of data that the same ranks have just written, while rank 1 still sees the old
 * size. This lseek is a stand-in for a file system that caches sizes.
 *
 * spares: read-all-past-end
 * warns of: read-all-past-end
 * ranks: 2
 * runs on: debian-mpich debian-openmpi
 */
#include "expect.h"

#include <sys/syscall.h>
#include <unistd.h>

static int is_stale;

off_t lseek(int descriptor, off_t offset, int whence)
{
    return is_stale && whence == SEEK_END ? 0 : syscall(SYS_lseek, descriptor, offset, whence);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    int got = 0, count = 0;
    MPI_Status status;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "stale.tmp");
    MPI_File_write_at_all(file, rank * 4L, &(int){42}, 1, MPI_INT, MPI_STATUS_IGNORE);
    is_stale = rank == 1;
    MPI_File_read_at_all(file, rank * 4L, &got, 1, MPI_INT, &status);
    is_stale = 0;
    MPI_Get_count(&status, MPI_INT, &count);
    expect("the count", count, 1);
    expect("the data", got, 42);
    MPI_File_close(&file);
    return finish();
}
