/* Two ints are written and read, alone and collectively, by a datatype that begins two ints before
 * the buffer's address. Right: those ints go into the file, and come back to the same place.
 *
 * fix: file-buffer-offset
 * ranks: 1
 * environment: OMPI_MCA_io=^ompio
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 debian-openmpi openmpi-5.0.11 mvapich-4.1
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int out[] = {1, 2, 3, 4}, plain[2] = {0}, in[4] = {0};
    MPI_Datatype early;
    MPI_Request request;
    MPI_Type_create_indexed_block(1, 2, (int[]){-2}, MPI_INT, &early);
    MPI_Type_commit(&early);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "early.tmp");
    MPI_File_write_at_all(file, 0, &out[2], 1, early, MPI_STATUS_IGNORE);
    MPI_File_read_at(file, 0, plain, 2, MPI_INT, MPI_STATUS_IGNORE);
    compare(10 * plain[0] + plain[1], 12, "the ints in the file");
    MPI_File_iread(file, &in[2], 1, early, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    compare(1000 * in[0] + 100 * in[1] + 10 * in[2] + in[3], 1200, "the ints in memory");
    MPI_File_close(&file);
    MPI_Type_free(&early);
    return finish();
}
