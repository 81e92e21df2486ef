/* The Fortran binding of MPI_Neighbor_alltoallw, blocking and non-blocking, on a grid that has more
 * neighbours than ranks. Right: the two ranks swap their faces. tests/fixes/topology has the same
 * in real Fortran.
 *
 * fix: fortran-neighbor-alltoallw
 * ranks: 2
 * links: -lmpi_mpifh
 * environment: MALLOC_PERTURB_=85
 * fails by: crash wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-5.0.5 openmpi-5.0.10
 * also healthy on: openmpi-5.0.11
 */
#include "collective.h"

enum { FACES = 6 };

// NOLINTBEGIN(readability-identifier-naming): Fortran's names
void mpi_neighbor_alltoallw_(void *, int *, MPI_Aint *, int *, void *, int *, MPI_Aint *, int *,
                             int *, int *);
void mpi_ineighbor_alltoallw_(void *, int *, MPI_Aint *, int *, void *, int *, MPI_Aint *, int *,
                              int *, int *, int *);
// NOLINTEND(readability-identifier-naming)

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    int out[FACES], in[FACES], counts[FACES], types[FACES], handle, error;
    MPI_Aint starts[FACES];
    MPI_Datatype one = vector_of(1, 1, 1, MPI_INT);
    MPI_Comm grid;
    MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){1, 1, world_size}, (int[3]){0}, 0, &grid);
    int comm = MPI_Comm_c2f(grid);
    for (int form = BLOCKING; form <= NONBLOCKING; form++) {
        for (int i = 0; i < FACES; i++) {
            out[i] = 10 * world_rank + i;
            in[i] = -1;
            counts[i] = 1;
            starts[i] = i * (MPI_Aint)sizeof(int);
            types[i] = MPI_Type_c2f(one);
        }
        if (form == BLOCKING) {
            mpi_neighbor_alltoallw_(out, counts, starts, types, in, counts, starts, types, &comm,
                                    &error);
        } else {
            mpi_ineighbor_alltoallw_(out, counts, starts, types, in, counts, starts, types, &comm,
                                     &handle, &error);
            finish_request(&(MPI_Request){MPI_Request_f2c(handle)});
        }
        compare(in[world_rank ? 4 : 5], world_rank ? 5 : 14, "the %s face", form_names[form]);
    }
    MPI_Comm_free(&grid);
    MPI_Type_free(&one);
    return finish();
}
