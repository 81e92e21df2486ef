/* Non-blocking reads of 10 ints from a file of 4, and from beyond its end.
 * Right: each completes, and its status counts the ints that exist.
 *
 * fix: iread-past-end
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * refused on: openmpi-4.0.5
 * also fails on: openmpi-4.1.1 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "expect.h"

#include <unistd.h>

enum { STORED = 4, ASKED = 10, MOST_POLLS = 2000 };

static void expect_read(const char *what, MPI_Request *request, const int *data, int stored)
{
    int done = 0, count = -1;
    MPI_Status status;
    for (int poll = 0; poll < MOST_POLLS && !done; poll++) {
        usleep(1000);
        MPI_Test(request, &done, &status);
    }
    if (!expect(what, done, 1))
        MPI_Abort(MPI_COMM_WORLD, 1);
    MPI_Get_count(&status, MPI_INT, &count);
    expect(what, count, stored);
    for (int i = 0; i < stored; i++)
        expect(what, data[i], 500 + i);
}

int main(int argc, char **argv)
{
    int data[3][ASKED] = {0};
    MPI_Request request;
    start(&argc, &argv);
    MPI_File file = scratch_file(MPI_COMM_WORLD, "iread_past_end.tmp");
    MPI_File_write_at(file, 0, (int[]){500, 501, 502, 503}, STORED, MPI_INT, MPI_STATUS_IGNORE);
    MPI_File_iread(file, data[0], ASKED, MPI_INT, &request);
    expect_read("MPI_File_iread", &request, data[0], STORED);
    MPI_File_iread_shared(file, data[1], ASKED, MPI_INT, &request);
    expect_read("MPI_File_iread_shared", &request, data[1], STORED);
    MPI_File_iread_at(file, 1000, data[2], ASKED, MPI_INT, &request);
    expect_read("MPI_File_iread_at", &request, data[2], 0);
    MPI_File_close(&file);
    return finish();
}
