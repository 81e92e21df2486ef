/* The Fortran binding of MPI_Ialltoallw, with a derived datatype. Right: the blocks are exchanged.
 * tests/fixes/topology has the same in real Fortran.
 *
 * fix: fortran-ialltoallw
 * ranks: 2
 * links: -lmpi_mpifh
 * environment: MALLOC_PERTURB_=85
 * fails by: crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-4.1.6
 */
#include "collective.h"

enum { RANKS = 2 };

// NOLINTNEXTLINE(readability-identifier-naming): Fortran's name
void mpi_ialltoallw_(void *, int *, int *, int *, void *, int *, int *, int *, int *, int *, int *);

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype one = vector_of(1, 1, 1, MPI_INT);
    int out[] = {10 * world_rank, 10 * world_rank + 1}, in[RANKS] = {0}, counts[] = {1, 1};
    int starts[] = {0, sizeof(int)}, types[] = {MPI_Type_c2f(one), MPI_Type_c2f(one)};
    int comm = MPI_Comm_c2f(MPI_COMM_WORLD), handle, error;
    mpi_ialltoallw_(out, counts, starts, types, in, counts, starts, types, &comm, &handle, &error);
    finish_request(&(MPI_Request){MPI_Request_f2c(handle)});
    for (int rank = 0; rank < RANKS; rank++)
        compare(in[rank], 10 * rank + world_rank, "block %d", rank);
    MPI_Type_free(&one);
    return finish();
}
