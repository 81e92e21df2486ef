/* Two duplicates are under way together, on two parents, as for the rows and columns of a large
 * grid. No test can start thousands of ranks, so a changed variable is a stand-in for their
 * numbers.
 *
 * drives: idup-overlap
 * ranks: 3
 * runs on: debian-openmpi
 */
#include "expect.h"

#include <stdlib.h>

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_Comm parents[2], copies[2];
    MPI_Request requests[2] = {MPI_REQUEST_NULL, MPI_REQUEST_NULL};
    MPI_Comm_dup(MPI_COMM_WORLD, &parents[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &parents[1]);
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 2; i++) {
            if (rank == 2)
                setenv("OMPI_COMM_WORLD_RANK", i ? "2" : "3842", 1);
            MPI_Comm_idup(parents[i], &copies[i], &requests[i]);
        }
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        for (int i = 0; i < 2; i++) {
            int sum = 0;
            MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, copies[i]);
            expect("the sum of the ranks", sum, 3);
            MPI_Comm_free(&copies[i]);
        }
    }
    return finish();
}
