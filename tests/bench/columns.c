/* A gather of columns that is right without gather-columns, by the library's own symbol and by ours
 * in turn. The arguments are "gather" or "allgather", and the ints of each rank. Prints the
 * microseconds of a call for each pair of batches. */
#define _GNU_SOURCE
#include "clock.h"
#include "turns.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 4 };

static int rows, ranks, to_all, *own, *all;
static MPI_Datatype column;

static double batch(void *from)
{
    __typeof__(MPI_Gather) *const gather = dlsym(from, "MPI_Gather");
    __typeof__(MPI_Allgather) *const allgather = dlsym(from, "MPI_Allgather");
    const int calls = 10 + 100000 / (100 + rows);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = nanoseconds();
    for (int i = 0; i < calls; i++)
        if (to_all)
            allgather(own, COLUMNS, column, all, COLUMNS * rows, MPI_INT, MPI_COMM_WORLD);
        else
            gather(own, COLUMNS, column, all, COLUMNS * rows, MPI_INT, 0, MPI_COMM_WORLD);
    MPI_Barrier(MPI_COMM_WORLD);
    return (nanoseconds() - start) / calls / 1000;
}

int main(int argc, char **argv)
{
    MPI_Datatype strided;
    MPI_Init(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    to_all = strcmp(argv[1], "allgather") == 0;
    rows = (int)strtol(argv[2], NULL, 10) / COLUMNS;
    own = calloc((size_t)rows * ranks, COLUMNS * sizeof(int));
    all = calloc((size_t)rows * ranks, COLUMNS * sizeof(int));
    MPI_Type_vector(rows, 1, ranks * COLUMNS, MPI_INT, &strided);
    MPI_Type_create_resized(strided, 0, sizeof(int), &column);
    MPI_Type_commit(&column);
    take_turns(batch);
    MPI_Finalize();
    return 0;
}
