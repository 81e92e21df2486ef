/* Rank 0 starts a synchronous send, and frees its request and its communicator before rank 1
 * receives. Right: the message arrives.
 *
 * fix: freed-comm-request
 * ranks: 2
 * fails by: error
 * fails on: mvapich-4.1
 * also fails on: mvapich-4.0
 */
#include "expect.h"

int main(int argc, char **argv)
{
    static int value;
    const int rank = start(&argc, &argv);
    MPI_Comm comm;
    MPI_Request request;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (rank == 0) {
        value = 7;
        MPI_Issend(&value, 1, MPI_INT, 1, 0, comm, &request);
        MPI_Request_free(&request);
        MPI_Comm_free(&comm);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_Recv(&value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        MPI_Comm_free(&comm);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    expect("the value", value, 7);
    return finish();
}
