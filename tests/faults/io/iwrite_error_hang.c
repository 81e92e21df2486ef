/* Non-blocking writes that the file system refuses, from their first byte or from their middle.
 * Right: an error is returned, and later writes succeed.
 *
 * fix: iwrite-error-hang
 * ranks: 1
 * fails by: hang wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-4.1.2 mpich-4.3.2 mpich-5.0.2 mvapich-4.1
 */
#include "refused_write.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_File file = file_that_returns_errors();
    check_refusals(file);
    MPI_File_close(&file);
    return finish();
}
