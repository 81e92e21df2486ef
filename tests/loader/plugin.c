/* A plug-in that uses a real MPI. */
#include "in_place.h"

int work(void)
{
    int started;
    MPI_Initialized(&started);
    if (!started)
        MPI_Init(NULL, NULL);
    return reduce_to_last(MPI_COMM_WORLD);
}

int tail(void)
{
    return MPI_Barrier(MPI_COMM_WORLD);
}

int stop(void)
{
    return MPI_Finalize();
}
