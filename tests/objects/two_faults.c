/* An in-place MPI_Reduce to rank 2, of more than 2 KiB, where rank 0 is alone on its node. */
#include "expect.h"

enum { COUNT = 1024 };

int main(int argc, char **argv)
{
    static int values[COUNT];
    const int rank = start(&argc, &argv);
    MPI_Comm comm; /* its rank 0 is the world's rank 1, which has a simulated node to itself */
    MPI_Comm_split(MPI_COMM_WORLD, 0, (rank + 2) % 3, &comm);
    for (int i = 0; i < COUNT; i++)
        values[i] = 1 << rank;
    MPI_Reduce(rank == 0 ? MPI_IN_PLACE : values, rank == 0 ? values : NULL, COUNT, MPI_INT,
               MPI_SUM, 2, comm);
    expect("the sum", values[COUNT - 1], rank == 0 ? 7 : 1 << rank);
    return finish();
}
