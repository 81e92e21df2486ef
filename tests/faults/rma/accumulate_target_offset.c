/* Rank 0 adds to the last row of a matrix in rank 1's window, which a subarray describes: a short
 * row, and one too long for a fragment. Right: that row grows, and the first stays.
 *
 * fix: accumulate-target-offset
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_osc=^ucx OMPI_MCA_osc_rdma_priority=1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-4.1.6
 */
#include "collective.h"

enum { LONGEST = 5000 };

int main(int argc, char **argv)
{
    static int matrix[2 * LONGEST], ones[LONGEST];
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(matrix, sizeof matrix, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int length = 5; length <= LONGEST; length *= 1000) {
        MPI_Datatype row;
        MPI_Type_create_subarray(2, (int[]){2, length}, (int[]){1, length}, (int[]){1, 0},
                                 MPI_ORDER_C, MPI_INT, &row);
        MPI_Type_commit(&row);
        for (int i = 0; i < length; i++)
            ones[i] = 1, matrix[i] = matrix[length + i] = 0;
        MPI_Win_fence(0, window);
        if (world_rank == 0)
            MPI_Accumulate(ones, length, MPI_INT, 1, 0, 1, row, MPI_SUM, window);
        MPI_Win_fence(0, window);
        for (int i = 0; world_rank == 1 && i < 2 * length; i++)
            compare(matrix[i], i >= length, "element %d with rows of %d", i, length);
        MPI_Type_free(&row);
    }
    MPI_Win_free(&window);
    return finish();
}
