/* A one-int MPI_Reduce on MPI_COMM_SELF, by the library's own symbol and by ours in turn.
 * Prints the nanoseconds of a call for each pair of batches. */
#define _GNU_SOURCE
#include "clock.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

enum { PAIRS = 301, CALLS = 20000 };

typedef __typeof__(MPI_Reduce) reduce_fn;

__attribute__((noinline)) static double batch(reduce_fn *reduce)
{
    int one = 1, sum;
    const double start = nanoseconds();
    for (int i = 0; i < CALLS; i++)
        reduce(&one, &sum, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_SELF);
    return (nanoseconds() - start) / CALLS;
}

int main(int argc, char **argv)
{
    Dl_info library;
    MPI_Init(&argc, &argv);
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_library_version"), &library);
    reduce_fn *own = dlsym(dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD), "MPI_Reduce");
    reduce_fn *ours = dlsym(RTLD_DEFAULT, "MPI_Reduce");
    if (own == ours)
        return fputs("the preload is missing\n", stderr);
    for (int pair = 0; pair < PAIRS; pair++) {
        const double baseline = batch(own);
        printf("%f %f\n", baseline, batch(ours));
    }
    return MPI_Finalize();
}
