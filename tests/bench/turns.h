/* Time a batch of calls by the library's own symbols and by ours, in turn. */
#pragma once

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>

/* `batch` looks its calls up in the handle that it is given. Rank 0 prints each pair of times. */
static inline void take_turns(double (*batch)(void *from))
{
    enum { PAIRS = 41 };
    int rank;
    Dl_info library;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_library_version"), &library);
    void *const own = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    for (int pair = 0; pair < PAIRS; pair++) {
        double times[2];
        for (int turn = 0; turn < 2; turn++)
            times[(pair + turn) % 2] = batch((pair + turn) % 2 ? RTLD_DEFAULT : own);
        if (rank == 0)
            printf("%f %f\n", times[0], times[1]);
    }
}
