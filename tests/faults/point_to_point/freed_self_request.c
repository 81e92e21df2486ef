/* Free sends and receives to oneself while they are pending, each time on a new communicator: more
 * of those than MPICH can hold at once. Right: every message arrives, and the communicators go.
 *
 * fix: freed-self-request
 * ranks: 1
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.1.1
 * also healthy on: debian-openmpi mpich-4.0.3 mpich-5.0.2
 */
#include <mpi.h>
#include <stdio.h>

static int exchange(MPI_Comm comm, int round)
{
    const int sent[] = {round, round + 1, round + 2, round + 3};
    int got[] = {-1, -1, -1, -1};
    MPI_Request request;
    MPI_Message message;

    MPI_Isend(&sent[0], 1, MPI_INT, 0, 0, comm, &request);
    MPI_Request_free(&request);
    MPI_Issend(&sent[1], 1, MPI_INT, 0, 1, comm, &request);
    MPI_Request_free(&request);
    MPI_Send_init(&sent[2], 1, MPI_INT, 0, 2, comm, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
    MPI_Irecv(&got[3], 1, MPI_INT, 0, 3, comm, &request);
    MPI_Request_free(&request);

    /* Where one is lost, the calls below would never return. */
    for (int tag = 0; tag < 3; tag++) {
        int waiting = 0;
        for (int tries = 0; tries < 10000 && !waiting; tries++)
            MPI_Iprobe(0, tag, comm, &waiting, MPI_STATUS_IGNORE);
        if (!waiting)
            return 1;
    }
    MPI_Ssend(&sent[3], 1, MPI_INT, 0, 3, comm);
    MPI_Recv(&got[2], 1, MPI_INT, 0, 2, comm, MPI_STATUS_IGNORE);
    MPI_Recv(&got[1], 1, MPI_INT, 0, 1, comm, MPI_STATUS_IGNORE);
    MPI_Mprobe(0, 0, comm, &message, MPI_STATUS_IGNORE);
    MPI_Mrecv(&got[0], 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    return got[0] != sent[0] || got[1] != sent[1] || got[2] != sent[2] || got[3] != sent[3];
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    for (int round = 0; round < 3000; round++) {
        MPI_Comm comm;
        MPI_Comm_dup(MPI_COMM_SELF, &comm);
        if (exchange(comm, round)) {
            puts("FAIL a message was lost");
            return 1;
        }
        if (round == 1)
            MPI_Comm_disconnect(&comm);
        else
            MPI_Comm_free(&comm);
    }
    MPI_Finalize();
    puts("PASS");
    return 0;
}
