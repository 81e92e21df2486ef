/* Two ranks duplicate two communicators at once, in opposite orders. The library gets this right.
 */
#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    MPI_Comm parents[2], copies[2];
    MPI_Request requests[2];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < 2; i++)
        MPI_Comm_dup(MPI_COMM_WORLD, &parents[i]);
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 2; i++)
            MPI_Comm_idup(parents[i ^ rank], &copies[i ^ rank], &requests[i]);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < 2; i++) {
            int sum = rank + i;
            MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, copies[i]);
            wrong += sum != 1 + 2 * i;
            MPI_Comm_free(&copies[i]);
        }
    }
    puts(wrong ? "FAIL wrong sums" : "PASS");
    MPI_Finalize();
    return wrong != 0;
}
