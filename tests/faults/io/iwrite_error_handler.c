/* A non-blocking write that the file system refuses. The file returns its errors, and
 * MPI_COMM_WORLD does not. Right: the wait returns the error.
 *
 * fix: iwrite-error-handler
 * ranks: 1
 * fails by: hang error
 * fails on: debian-mpich
 * also fails on: mpich-5.0.2 mvapich-4.1
 */
#include "refused_write.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_File file = file_that_returns_errors();
    compare(is_refused(file, QUOTA, QUOTA), 1, "a write beyond the quota");
    MPI_File_close(&file);
    return finish();
}
