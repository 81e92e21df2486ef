/* Rank 0 receives from MPI_ANY_SOURCE in each way, once two messages have arrived: one from its own
 * simulated node, and one from another. Right: each message is received once, whole.
 *
 * fix: any-source-arrived
 * ranks: 3
 * bare rank: 1
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * fails by: hang
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.3.2 mvapich-4.0 mvapich-4.1
 * also healthy on: debian-mpich
 */
#include "collective.h"

enum { RECV, IRECV, RECV_INIT, SENDRECV, WAYS, LONGEST = 100000 };
static int data[2][LONGEST];

static void post(int way, int *into, MPI_Request *request, MPI_Status *status)
{
    if (way == RECV) {
        MPI_Recv(into, LONGEST, MPI_INT, MPI_ANY_SOURCE, way, MPI_COMM_WORLD, status);
    } else if (way == IRECV) {
        MPI_Irecv(into, LONGEST, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, request);
    } else if (way == RECV_INIT) {
        MPI_Recv_init(into, LONGEST, MPI_INT, MPI_ANY_SOURCE, way, MPI_COMM_WORLD, request);
        MPI_Start(request);
    } else {
        MPI_Sendrecv(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, into, LONGEST, MPI_INT, MPI_ANY_SOURCE,
                     way, MPI_COMM_WORLD, status);
    }
}

/* A sender that is not probed for may arrive at any moment. */
static void receive_both(int way, int count, int probes)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Status statuses[2];
    for (int source = 1; source <= 2; source++)
        if (probes & source)
            MPI_Probe(source, way, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 2; i++)
        post(way, data[i], &requests[i], &statuses[i]);
    if (way == IRECV || way == RECV_INIT)
        MPI_Waitall(2, requests, statuses);
    compare(statuses[0].MPI_SOURCE + statuses[1].MPI_SOURCE, 3, "the sources, way %d", way);
    for (int i = 0; i < 2; i++) {
        int got;
        MPI_Get_count(&statuses[i], MPI_INT, &got);
        compare(got, count, "the count, way %d", way);
        compare(data[i][count - 1], 10 * probes + statuses[i].MPI_SOURCE, "the data, way %d", way);
        if (way == RECV_INIT)
            MPI_Request_free(&requests[i]);
    }
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int round = 0; round < 10 * WAYS * 3; round++) {
        const int way = round % WAYS, probes = 1 + round % 3, count = round % 5 == 4 ? LONGEST : 3;
        watch_for_hang();
        data[0][count - 1] = 10 * probes + world_rank;
        if (world_rank == 0)
            receive_both(way, count, probes);
        else
            MPI_Send(data[0], count, MPI_INT, 0, way, MPI_COMM_WORLD);
        MPI_Barrier(MPI_COMM_WORLD);
    }
    return finish();
}
