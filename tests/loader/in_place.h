/* The one call by which these tests see whether a fix was reached. */
#pragma once

#include <mpi.h>
#include <stdio.h>

enum { ELEMENTS = 1000 };

/* An in-place reduce to the last rank. Returns the number of wrong sums. */
static inline int reduce_to_last(MPI_Comm comm)
{
    int rank, size, wrong = 0;
    long values[ELEMENTS];
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    const int root = size - 1;
    for (int i = 0; i < ELEMENTS; i++)
        values[i] = i + rank;
    MPI_Reduce(rank == root ? MPI_IN_PLACE : values, rank == root ? values : NULL, ELEMENTS,
               MPI_LONG, MPI_SUM, root, comm);
    for (int i = 0; rank == root && i < ELEMENTS; i++)
        wrong += values[i] != (long)i * size + size * (size - 1) / 2;
    return wrong;
}

static inline int verdict(int wrong)
{
    fputs(wrong ? "FAIL\n" : "PASS\n", stdout); /* one write, which no other rank splits */
    fflush(stdout);
    return wrong != 0;
}
