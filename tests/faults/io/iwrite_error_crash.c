/* Non-blocking writes that the file system refuses, in one piece and in a thousand. Right: the
 * file's handler gets the error, and later writes succeed.
 *
 * fix: iwrite-error-crash
 * ranks: 1
 * environment: MALLOC_PERTURB_=85
 * fails by: crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.1.1 openmpi-5.0.11
 */
#include "refused_write.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_File file = file_that_returns_errors();
    MPI_Datatype pieces = resized(vector_of(1, 128, 128, MPI_BYTE), 256);
    check_refusals(file);
    MPI_File_set_view(file, 0, MPI_BYTE, pieces, "native", MPI_INFO_NULL);
    check_refusals(file);
    MPI_Type_free(&pieces);
    MPI_File_close(&file);
    return finish();
}
