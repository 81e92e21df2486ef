/* A non-blocking write of 2 GiB and a bit, and a non-blocking read of it. Right: the
 * counts are whole, and the last value comes back. It needs that much disk, and memory for the
 * read.
 *
 * fix: iwrite-over-2gib
 * ranks: 1
 * fails by: wrong-result
 * also fails on: debian-mpich mpich-5.0.2 mvapich-4.1
 */
#include "collective.h"

enum { DOUBLES = (1 << 28) + 1000 };

static void expect_whole(MPI_Request *request, const char *what)
{
    MPI_Status status;
    MPI_Count bytes;
    MPI_Wait(request, &status);
    MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
    expect(what, bytes, 8LL * DOUBLES);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    double *data = calloc(DOUBLES, sizeof *data);
    MPI_File file = scratch_file(MPI_COMM_SELF, "large.tmp");
    MPI_Request request;
    MPI_Offset size;
    if (!data) {
        puts("SETUP there is not enough memory");
        return 1;
    }
    data[DOUBLES - 1] = 42;
    MPI_File_iwrite_at(file, 0, data, DOUBLES, MPI_DOUBLE, &request);
    expect_whole(&request, "the bytes written");
    MPI_File_get_size(file, &size);
    if (expect("the size of the file", size, 8LL * DOUBLES)) {
        data[DOUBLES - 1] = 0;
        MPI_File_iread(file, data, DOUBLES, MPI_DOUBLE, &request);
        expect_whole(&request, "the bytes read");
        expect("the last value", (long long)data[DOUBLES - 1], 42);
    }
    MPI_File_close(&file);
    free(data);
    return finish();
}
