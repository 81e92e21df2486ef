/* A partitioned send runs three times. The sender tests it before each MPI_Pready.
 * Right: it is not complete while a partition is unmarked, and each round's data arrives.
 *
 * fix: psend-restart
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result hang
 * fails on: openmpi-5.0.11
 * also fails on: openmpi-5.0.5
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { PARTS = 3, COUNT = 20000, ROUNDS = 3, POLLS = 50 };

static int data[PARTS][COUNT];

static void mark_partitions(MPI_Request request, int round)
{
    for (int part = 0; part < PARTS; part++) {
        int is_complete = 0;
        for (int poll = 0; poll < POLLS && !is_complete; poll++)
            MPI_Request_get_status(request, &is_complete, MPI_STATUS_IGNORE);
        compare(is_complete, 0, "completion before partition %d of round %d", part, round);
        data[part][COUNT - 1] = 10 * round + part;
        MPI_Pready(part, request);
    }
}

int main(int argc, char **argv)
{
    MPI_Request request;
    begin(&argc, &argv);
    if (world_rank == 0)
        MPI_Psend_init(data, PARTS, COUNT, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(data, PARTS, COUNT, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 1; round <= ROUNDS; round++) {
        watch_for_hang();
        MPI_Start(&request);
        if (world_rank == 0)
            mark_partitions(request, round);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        for (int part = 0; part < PARTS; part++)
            compare(data[part][COUNT - 1], 10 * round + part, "the end of partition %d", part);
    }
    MPI_Request_free(&request);
    return finish();
}
