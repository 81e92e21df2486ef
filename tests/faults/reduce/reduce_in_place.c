/* MPI_Reduce with MPI_IN_PLACE at every root in turn, at several counts. The last root goes first:
 * MPICH 4.1.1 fails only on a communicator's first collective.
 * Right: the root ends with the element-wise sum.
 *
 * fix: reduce-in-place
 * ranks: 2
 * bare rank: 0
 * fails by: crash
 * fails on: debian-mpich mpich-4.1.1
 * healthy on: mpich-4.1.2 debian-openmpi
 * also healthy on: mpich-3.4.3 mpich-4.0.3 abi-mpich-5.0.2 openmpi-5.0.11
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    static const int counts[] = {1000, 1, 100, 200000};
    int rank, size, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    for (int root = size - 1; root >= 0; root--)
        for (int c = 0; c < 4; c++) {
            int n = counts[c];
            long *v = malloc(n * sizeof *v);
            for (int i = 0; i < n; i++)
                v[i] = i + rank;
            MPI_Reduce(rank == root ? MPI_IN_PLACE : v, rank == root ? v : NULL, n, MPI_LONG,
                       MPI_SUM, root, MPI_COMM_WORLD);
            for (int i = 0; rank == root && i < n; i++)
                wrong += v[i] != (long)i * size + size * (size - 1) / 2;
            free(v);
        }
    MPI_Allreduce(MPI_IN_PLACE, &wrong, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        puts(wrong ? "FAIL wrong sums" : "PASS");
    MPI_Finalize();
    return wrong != 0;
}
