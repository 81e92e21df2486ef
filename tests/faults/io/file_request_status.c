/* A non-blocking write, and a collective read of it, are polled by MPI_Request_get_status. Right:
 * each is seen to complete, and is still there for MPI_Wait.
 *
 * fix: file-request-status
 * ranks: 1
 * fails by: hang
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-4.1.2 intel-2021.13.1
 * also healthy on: mpich-5.0.2
 */
#include "collective.h"

static void poll_and_wait(MPI_Request *request)
{
    MPI_Status status;
    int count;
    watch_for_hang();
    for (int done = 0; !done;)
        MPI_Request_get_status(*request, &done, &status);
    MPI_Wait(request, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    compare(count, 1, "the count");
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int out = 7, in = 0;
    MPI_Request request;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "status.tmp");
    MPI_File_iwrite_at(file, 0, &out, 1, MPI_INT, &request);
    poll_and_wait(&request);
    MPI_File_iread_at_all(file, 0, &in, 1, MPI_INT, &request);
    poll_and_wait(&request);
    compare(in, out, "the int");
    MPI_File_close(&file);
    return finish();
}
