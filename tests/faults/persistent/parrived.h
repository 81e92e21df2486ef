/* The two sides have different numbers of partitions. The sender marks one at a time, and the
 * receiver asks MPI_Parrived for all of its own after each. */
#pragma once

#include "collective.h"

enum { INTS = 48, POLLS = 200 };

static int data[INTS];

static int has_arrived(MPI_Request request, int partition, int partitions, int round)
{
    const int count = INTS / partitions;
    int flag;
    MPI_Parrived(request, partition, &flag);
    for (int i = partition * count; flag && i < (partition + 1) * count; i++)
        compare(data[i], 100 * round + i, "int %d, in one of %d partitions", i, partitions);
    return flag;
}

static void transfer(int sent, int received, int tag, int rounds)
{
    MPI_Request request;
    if (world_rank == 0)
        MPI_Psend_init(data, sent, INTS / sent, MPI_INT, 1, tag, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &request);
    else
        MPI_Precv_init(data, received, INTS / received, MPI_INT, 0, tag, MPI_COMM_WORLD,
                       MPI_INFO_NULL, &request);
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < INTS; i++)
            data[i] = world_rank == 0 ? 100 * round + i : -1;
        watch_for_hang();
        MPI_Start(&request);
        for (int ready = 0; ready < sent; ready++) {
            if (world_rank == 0)
                MPI_Pready(ready, request);
            MPI_Barrier(MPI_COMM_WORLD);
            for (int poll = 0; world_rank == 1 && poll < POLLS; poll++)
                has_arrived(request, poll % received, received, round);
            MPI_Barrier(MPI_COMM_WORLD);
        }
        for (int partition = 0; world_rank == 1 && partition < received;)
            partition += has_arrived(request, partition, received, round);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

static int check_arrivals(int argc, char **argv, int rounds)
{
    static const int partitions[][2] = {{4, 2}, {12, 1}, {6, 4}, {3, 8}, {1, 6}, {4, 4}};
    begin(&argc, &argv);
    for (int i = 0; i < 6; i++)
        transfer(partitions[i][0], partitions[i][1], i, rounds);
    return finish();
}
