/* reduce BYTES...: for each size, the nanoseconds of an in-place reduce to rank 1, as the median of
 * some batches. */
#include "clock.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { BATCHES = 31 };

static int rank, count;
static long *values;

static void reduce_in_place(void)
{
    MPI_Reduce(rank ? MPI_IN_PLACE : values, rank ? values : NULL, count, MPI_LONG, MPI_SUM, 1,
               MPI_COMM_WORLD);
}

static int ascending(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void measure(int batches, long rounds)
{
    double times[BATCHES];
    reduce_in_place();
    for (int batch = 0; batch < batches; batch++) {
        MPI_Barrier(MPI_COMM_WORLD);
        const double start = nanoseconds();
        for (long round = 0; round < rounds; round++)
            reduce_in_place();
        times[batch] = (nanoseconds() - start) / (double)rounds;
    }
    qsort(times, batches, sizeof *times, ascending);
    if (rank == 1)
        printf("%f\n", times[batches / 2]);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 1; i < argc; i++) {
        const long bytes = strtol(argv[i], NULL, 10);
        count = (int)(bytes / sizeof *values);
        values = realloc(values, bytes);
        for (int k = 0; k < count; k++)
            values[k] = rank;
        measure(bytes > 1 << 22 ? 5 : BATCHES, 1 + (1 << 22) / (bytes + 4096));
    }
    return MPI_Finalize();
}
