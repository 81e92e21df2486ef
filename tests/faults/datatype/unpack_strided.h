/* Rank 0 sends contiguous doubles, and rank 1 receives them into vectors of 1 to 7 in a block.
 * Each vector has room for more blocks than come, and those must stay untouched too. */
#pragma once

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { GAP = 3, SPARE_BLOCKS = 64 };

static long wrong_cells(int rank, int blocks, int length)
{
    const int stride = length + GAP, cells = (blocks + SPARE_BLOCKS) * stride;
    double *values = malloc(cells * sizeof *values);
    long wrong = 0;

    for (int i = 0; i < cells; i++)
        values[i] = rank == 0 ? i + 1.0 / 3 : -1;
    if (rank == 0) {
        MPI_Send(values, blocks * length, MPI_DOUBLE, 1, 0, MPI_COMM_WORLD);
    } else if (rank == 1) {
        MPI_Datatype strided;
        MPI_Type_vector(blocks + SPARE_BLOCKS, length, stride, MPI_DOUBLE, &strided);
        MPI_Type_commit(&strided);
        MPI_Recv(values, 1, strided, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Type_free(&strided);
        for (int i = 0; i < cells; i++) {
            const int block = i / stride, at = i % stride;
            const int is_data = block < blocks && at < length;
            wrong += values[i] != (is_data ? block * length + at + 1.0 / 3 : -1);
        }
    }
    free(values);
    return wrong;
}

static int receive_strided(int argc, char **argv, int blocks)
{
    int rank;
    long wrong = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int length = 1; length <= 7; length++)
        wrong += wrong_cells(rank, blocks, length);
    MPI_Bcast(&wrong, 1, MPI_LONG, 1, MPI_COMM_WORLD);
    if (rank == 0)
        wrong ? printf("FAIL %ld wrong cells\n", wrong) : puts("PASS");
    MPI_Finalize();
    return wrong != 0;
}
