/* Rank 0 starts a request of MPI_Ssend_init, and tells rank 1 to receive only after it has tested
 * it. It completes it by each wait and test call in turn, beside another request, and frees it
 * while it is active. Its communicator and datatype were freed before the first start.
 * Right: a synchronous send cannot complete before its receive is posted.
 *
 * fix: ssend-init-not-sync
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: mpich-4.1.1
 * healthy on: debian-mpich
 * also fails on: mpich-4.1.2
 * also healthy on: mpich-4.0.3 mpich-4.3.2
 * also refused on: debian-openmpi
 */
#include "expect.h"

enum { WAIT, WAITALL, WAITANY, WAITSOME, TEST, TESTALL, TESTANY, TESTSOME, GET_STATUS, FREE, WAYS };

/* Returns the index that the call reported, or 1 if it reports none. */
static int complete(int way, MPI_Request requests[2])
{
    int done = 0, index[2] = {1};
    MPI_Status statuses[2];
    while (!done)
        switch (way) {
        case WAIT:
            return MPI_Wait(&requests[1], statuses), 1;
        case WAITALL:
            return MPI_Waitall(2, requests, statuses), 1;
        case WAITANY:
            return MPI_Waitany(2, requests, index, statuses), index[0];
        case WAITSOME:
            return MPI_Waitsome(2, requests, &done, index, statuses), index[0];
        case TEST:
            MPI_Test(&requests[1], &done, statuses);
            break;
        case TESTALL:
            MPI_Testall(2, requests, &done, statuses);
            break;
        case TESTANY:
            MPI_Testany(2, requests, index, &done, statuses);
            break;
        case TESTSOME:
            MPI_Testsome(2, requests, &done, index, statuses);
            break;
        default:
            MPI_Request_get_status(requests[1], &done, statuses);
        }
    if (way == GET_STATUS)
        MPI_Wait(&requests[1], statuses);
    return index[0];
}

static void send_all(MPI_Comm comm)
{
    static int value;
    MPI_Datatype type = vector_of(1, 1, 1, MPI_INT);
    MPI_Request requests[2];
    MPI_Recv_init(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, &requests[0]);
    MPI_Ssend_init(&value, 1, type, 1, 0, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    const MPI_Request handle = requests[1];
    for (int way = 0; way < WAYS; way++) {
        int done = 0;
        value = way;
        if (way % 2) {
            MPI_Startall(2, requests);
        } else {
            MPI_Start(&requests[1]);
            MPI_Start(&requests[0]);
        }
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        for (int i = 0; i < 10 && !done; i++)
            MPI_Request_get_status(requests[1], &done, MPI_STATUS_IGNORE);
        expect("complete before the receive", done, 0);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
        if (way == FREE)
            break;
        expect("the index", complete(way, requests), 1);
        expect("the handle stays", requests[1] == handle, 1);
        MPI_Test(&requests[1], &done, MPI_STATUS_IGNORE);
        expect("inactive afterwards", done, 1);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    expect("null once freed", requests[1] == MPI_REQUEST_NULL, 1);
}

static void receive_all(MPI_Comm comm)
{
    for (int way = 0; way < WAYS; way++) {
        int value = -1;
        MPI_Probe(0, 0, comm, MPI_STATUS_IGNORE);
        MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
        MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Recv(&value, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        expect("the value", value, way);
    }
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    (rank == 0 ? send_all : receive_all)(comm);
    return finish();
}
