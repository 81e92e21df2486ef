/* MPI_Sendrecv_replace of structs on two ranks, by the library's own symbol and by ours in turn.
 * The argument is the number of structs. Prints the microseconds of a call for each pair of
 * batches. */
#define _GNU_SOURCE
#include "clock.h"
#include "turns.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

enum { EXTENT = 16 };

static int count, rank;
static void *records;
static MPI_Datatype record;

static double batch(void *from)
{
    __typeof__(MPI_Sendrecv_replace) *const replace = dlsym(from, "MPI_Sendrecv_replace");
    const int calls = 3 + 100000 / (100 + count);
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = nanoseconds();
    for (int i = 0; i < calls; i++)
        replace(records, count, record, 1 - rank, 0, 1 - rank, 0, MPI_COMM_WORLD,
                MPI_STATUS_IGNORE);
    return (nanoseconds() - start) / calls / 1000;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    count = (int)strtol(argv[1], NULL, 10);
    records = calloc((size_t)count, EXTENT);
    MPI_Type_create_struct(2, (int[]){1, 1}, (MPI_Aint[]){0, 8},
                           (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &record);
    MPI_Type_commit(&record);
    take_turns(batch);
    MPI_Type_free(&record);
    MPI_Finalize();
    return 0;
}
