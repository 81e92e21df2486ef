/* Persistent and partitioned sends whose communicator and datatype are freed before the first
 * start. They are waited for beside inactive and null requests, started again before their message
 * has been received, and freed while active. A plain persistent receive shares the partitioned
 * one's datatype.
 *
 * drives: bsend-init-restart partitioned-proc-null
 * spares: partitioned-uneven testall-hides-error
 * ranks: 2
 * runs on: openmpi-5.0.11
 */
#include "collective.h"

enum { INTS = 5000, ROUNDS = 3 };

static int data[INTS];

static void buffered(void)
{
    MPI_Comm comm;
    MPI_Datatype all = vector_of(1, INTS, INTS, MPI_INT);
    MPI_Request requests[3] = {MPI_REQUEST_NULL};
    int room = 2 * ROUNDS * (sizeof data + MPI_BSEND_OVERHEAD), index;
    void *buffer = malloc(room);
    MPI_Buffer_attach(buffer, room);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (world_rank == 0) {
        MPI_Bsend_init(data, 1, all, 1, 0, comm, &requests[1]);
        MPI_Bsend_init(data, 1, all, 1, 1, comm, &requests[2]);
        MPI_Comm_free(&comm);
    }
    MPI_Type_free(&all);
    for (int round = 0; round < ROUNDS && world_rank == 0; round++) {
        data[INTS - 1] = round;
        MPI_Start(&requests[1]);
        MPI_Waitany(3, requests, &index, MPI_STATUS_IGNORE);
        compare(index, 1, "the request that was started");
        MPI_Waitany(3, requests, &index, MPI_STATUS_IGNORE);
        compare(index, MPI_UNDEFINED, "the index among inactive requests");
    }
    if (world_rank == 0) {
        MPI_Start(&requests[2]);
        MPI_Request_free(&requests[2]);
        MPI_Request_free(&requests[1]);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    for (int round = 0; round <= ROUNDS && world_rank == 1; round++) {
        MPI_Recv(data, INTS, MPI_INT, 0, round / ROUNDS, comm, MPI_STATUS_IGNORE);
        compare(data[INTS - 1], round - round / ROUNDS, "message %d", round);
    }
    if (world_rank == 1)
        MPI_Comm_free(&comm);
    MPI_Buffer_detach(&buffer, &room);
    free(buffer);
}

static void partitioned(void)
{
    MPI_Datatype pair = vector_of(1, 2, 2, MPI_INT);
    MPI_Request requests[3];
    MPI_Status statuses[3];
    int plain[2] = {world_rank + 5, 0}, done = 0;
    for (int i = 0; i < 8; i++)
        data[i] = world_rank ? -1 : i;
    MPI_Precv_init(NULL, 1, 0, pair, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    if (world_rank == 0) {
        MPI_Psend_init(data, 2, 2, pair, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
        MPI_Send_init(plain, 1, pair, 1, 1, MPI_COMM_WORLD, &requests[2]);
    } else {
        MPI_Precv_init(data, 2, 2, pair, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[1]);
        MPI_Recv_init(plain, 1, pair, 0, 1, MPI_COMM_WORLD, &requests[2]);
    }
    MPI_Type_free(&pair);
    MPI_Startall(3, requests);
    for (int i = 1; i >= 0 && world_rank == 0; i--)
        MPI_Pready(i, requests[1]);
    while (!done)
        MPI_Testall(3, requests, &done, statuses);
    compare(data[7] * 10 + plain[0], 75, "the two messages");
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    buffered();
    partitioned();
    return finish();
}
