/* Two ranks. Prints, in nanoseconds, the median batch of each pattern:
 *   two_ranks            half a ping-pong, a message of a stream, an allreduce; all of 8 bytes
 *   two_ranks BYTES...   an in-place reduce to rank 1, of each size */
#include "clock.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 31, WINDOW = 64 };

static int rank, count;
static long *values;

static void ping_pong(void)
{
    for (int turn = 0; turn < 2; turn++)
        if (rank == turn)
            MPI_Send(values, 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD);
        else
            MPI_Recv(values, 1, MPI_LONG, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void stream(void)
{
    MPI_Request requests[WINDOW];
    MPI_Status statuses[WINDOW];
    for (int i = 0; i < WINDOW; i++)
        if (rank)
            MPI_Irecv(&values[i], 1, MPI_LONG, 0, 0, MPI_COMM_WORLD, &requests[i]);
        else
            MPI_Isend(&values[i], 1, MPI_LONG, 1, 0, MPI_COMM_WORLD, &requests[i]);
    MPI_Waitall(WINDOW, requests, statuses);
    ping_pong();
}

static void allreduce(void)
{
    MPI_Allreduce(values, values + 1, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
}

static void reduce_in_place(void)
{
    MPI_Reduce(rank ? MPI_IN_PLACE : values, rank ? values : NULL, count, MPI_LONG, MPI_SUM, 1,
               MPI_COMM_WORLD);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(void (*pattern)(void), int batches, long rounds, int operations)
{
    double times[BATCHES];
    pattern();
    for (int batch = 0; batch < batches; batch++) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = nanoseconds();
        for (long round = 0; round < rounds; round++)
            pattern();
        times[batch] = (nanoseconds() - start) / (double)(rounds * operations);
    }
    qsort(times, batches, sizeof *times, ascending);
    if (rank == 1)
        printf("%f\n", times[batches / 2]);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    values = calloc(WINDOW, sizeof *values);
    if (argc == 1) {
        measure(ping_pong, BATCHES, 2000, 2);
        measure(stream, BATCHES, 200, WINDOW);
        measure(allreduce, BATCHES, 2000, 1);
    }
    for (int i = 1; i < argc; i++) {
        const long bytes = strtol(argv[i], NULL, 10);
        count = (int)(bytes / sizeof *values);
        values = realloc(values, bytes);
        for (int k = 0; k < count; k++)
            values[k] = rank;
        measure(reduce_in_place, bytes > 1 << 22 ? 5 : BATCHES, 1 + (1 << 22) / (bytes + 4096), 1);
    }
    return MPI_Finalize();
}
