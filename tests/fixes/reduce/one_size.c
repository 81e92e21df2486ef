/* one_size COUNT: a single in-place reduce of that many 8-byte integers, to rank 1 of two. */
#include "../../faults/expect.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv), count = (int)strtol(argv[1], NULL, 10);
    long long *values = calloc((size_t)count, sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = i + rank;
    MPI_Reduce(rank ? MPI_IN_PLACE : values, rank ? values : NULL, count, MPI_LONG_LONG, MPI_SUM, 1,
               MPI_COMM_WORLD);
    for (int i = 0; rank && i < count; i++)
        expect("sum", values[i], 2 * i + 1);
    free(values);
    return finish();
}
