/* Writes through a view with gaps that fill the quota.
 * Right: each returns an error, and a write within the quota succeeds.
 *
 * fix: write-error-lost
 * ranks: 1
 * fails by: wrong-result
 * fails on: intel-2021.17.0
 * also fails on: intel-2021.13.0
 */
#include "refused_write.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_File file = file_that_returns_errors();
    MPI_Datatype pieces = resized(vector_of(1, 128, 128, MPI_BYTE), 256);
    MPI_File_set_view(file, 0, MPI_BYTE, pieces, "native", MPI_INFO_NULL);
    check_refusals(file);
    MPI_Type_free(&pieces);
    MPI_File_close(&file);
    return finish();
}
