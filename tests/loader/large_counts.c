/* A program that probes for MPI-4 names, as mpi4py does, and calls what it finds on an MPI-3
 * library. */
#include "in_place.h"

#include <dlfcn.h>
#include <string.h>

int main(int argc, char **argv)
{
    int (*allreduce)(const void *, void *, MPI_Count, MPI_Datatype, MPI_Op, MPI_Comm) =
        dlsym(RTLD_DEFAULT, "MPI_Allreduce_c");
    int (*gatherv)(const void *, MPI_Count, MPI_Datatype, void *, const MPI_Count *,
                   const MPI_Aint *, MPI_Datatype, int, MPI_Comm) =
        dlsym(RTLD_DEFAULT, "MPI_Gatherv_c");
    int (*bcast_init)(void *, MPI_Count, MPI_Datatype, int, MPI_Comm, MPI_Info, MPI_Request *) =
        dlsym(RTLD_DEFAULT, "MPI_Bcast_init_c");
    int rank, wrong = 0, sum = 0, got[3] = {-1, -1, -1};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    int mine = rank + 1;
    wrong += allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD) || sum != 3;
    wrong += allreduce(&mine, &sum, 1LL << 32, MPI_INT, MPI_SUM, MPI_COMM_WORLD) != MPI_ERR_COUNT;

    /* Off the root the arrays are insignificant, and must not be read. */
    const MPI_Count counts[] = {1, 1};
    const MPI_Aint places[] = {2, 0};
    wrong += gatherv(&mine, 1, MPI_INT, got, rank ? (MPI_Count *)8 : counts,
                     rank ? (MPI_Aint *)8 : places, MPI_INT, 0, MPI_COMM_WORLD);
    wrong += rank == 0 && memcmp(got, (int[]){2, -1, 1}, sizeof got) != 0;

    /* Open MPI 4 has persistent collectives under another name; MPICH 3 has none. */
    MPI_Request request;
    const int error = bcast_init(&mine, 1, MPI_INT, 1, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
#ifdef OPEN_MPI
    wrong += error || MPI_Start(&request) || MPI_Wait(&request, MPI_STATUS_IGNORE) || mine != 2;
    MPI_Request_free(&request);
#else
    wrong += error == MPI_SUCCESS;
#endif
    MPI_Finalize();
    return verdict(wrong);
}
