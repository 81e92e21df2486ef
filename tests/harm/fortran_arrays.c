/* The Fortran bindings of the all-to-all calls where they work: as many neighbours as ranks, and
 * predefined types.
 *
 * drives: fortran-neighbor-alltoallw
 * spares: fortran-ialltoallw
 * ranks: 2
 * runs on: debian-openmpi
 */
#include "collective.h"

#include <dlfcn.h>

typedef void neighbor_fn(void *, int *, MPI_Aint *, int *, void *, int *, MPI_Aint *, int *, int *,
                         int *);
typedef void alltoall_fn(void *, int *, int *, int *, void *, int *, int *, int *, int *, int *,
                         int *);

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    /* As a program that loads its Fortran part late. */
    if (!dlopen("libmpi_mpifh.so.40", RTLD_NOW | RTLD_GLOBAL))
        return puts("SETUP there is no Fortran binding");
    void *const everything = dlopen(NULL, RTLD_NOW);
    neighbor_fn *const neighbor = (neighbor_fn *)dlsym(everything, "mpi_neighbor_alltoallw_");
    alltoall_fn *const alltoall = (alltoall_fn *)dlsym(everything, "mpi_ialltoallw_");
    int out[] = {10 * world_rank, 10 * world_rank + 1}, in[] = {-1, -1}, counts[] = {1, 1};
    int types[] = {MPI_Type_c2f(MPI_INT), MPI_Type_c2f(MPI_INT)}, starts[] = {0, 4}, error, request;
    MPI_Aint offsets[] = {0, 4};
    MPI_Comm line;
    MPI_Cart_create(MPI_COMM_WORLD, 1, &world_size, (int[]){0}, 0, &line);
    int comm = MPI_Comm_c2f(line);

    neighbor(out, counts, offsets, types, in, counts, offsets, types, &comm, &error);
    compare(in[0] * 100 + in[1], world_rank ? 99 : -90, "the faces");
    compare(error, MPI_SUCCESS, "the error");
    alltoall(out, counts, starts, types, in, counts, starts, types, &comm, &request, &error);
    finish_request(&(MPI_Request){MPI_Request_f2c(request)});
    compare(in[0] * 100 + in[1], world_rank ? 111 : 10, "the blocks");
    MPI_Comm_free(&line);
    return finish();
}
