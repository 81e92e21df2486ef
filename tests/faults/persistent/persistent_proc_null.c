/* A persistent halo exchange at the edge of a grid, where both peers are MPI_PROC_NULL. Right:
 * after each start both requests are reported once, and the receive's status names MPI_PROC_NULL.
 *
 * fix: persistent-proc-null
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also refused on: debian-openmpi
 */
#include "collective.h"

static void expect_inactive(MPI_Request *requests)
{
    int index;
    MPI_Status status;
    MPI_Waitany(2, requests, &index, &status);
    compare(index, MPI_UNDEFINED, "the index among inactive requests");
    MPI_Wait(&requests[1], &status);
    compare(status.MPI_SOURCE, MPI_ANY_SOURCE, "the source of an inactive receive");
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int out = 1, in = 2, count, indices[2];
    MPI_Request requests[2];
    MPI_Status statuses[2];
    MPI_Send_init(&out, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Recv_init(&in, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, &requests[1]);
    expect_inactive(requests);

    MPI_Startall(2, requests);
    MPI_Waitall(2, requests, statuses);
    MPI_Get_count(&statuses[1], MPI_INT, &count);
    compare(statuses[1].MPI_SOURCE, MPI_PROC_NULL, "the source");
    compare(statuses[1].MPI_TAG, MPI_ANY_TAG, "the tag");
    compare(count, 0, "the count");

    MPI_Startall(2, requests);
    MPI_Waitany(2, requests, &indices[0], statuses);
    MPI_Waitany(2, requests, &indices[1], statuses);
    compare(indices[0] + indices[1], 1, "the sum of the two indices");

    MPI_Start(&requests[1]);
    MPI_Waitsome(2, requests, &count, indices, statuses);
    compare(count, 1, "the requests that have completed");
    expect_inactive(requests);
    compare(in, 2, "the buffer");
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    return finish();
}
