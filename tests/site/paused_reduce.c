/* Start MPI, make the file "started", wait for the file "go", and then meet reduce-in-place. */
#include <mpi.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COUNT = 1000, ROOT = 1 };

int main(int argc, char **argv)
{
    int rank, values[COUNT];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < COUNT; i++)
        values[i] = rank + 1;

    mkdir("started", 0700);
    while (access("go", F_OK) != 0)
        usleep(10000);

    MPI_Reduce(rank == ROOT ? MPI_IN_PLACE : values, rank == ROOT ? values : NULL, COUNT, MPI_INT,
               MPI_SUM, ROOT, MPI_COMM_WORLD);
    if (rank == ROOT)
        puts(values[COUNT - 1] == 3 ? "PASS" : "FAIL");
    return MPI_Finalize();
}
