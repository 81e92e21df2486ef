/* A persistent gather, allgather and scatter between two groups, each started three times.
 * Right: each start moves what the buffers hold then.
 *
 * fix: persistent-intercomm
 * ranks: 4
 * seconds: 8
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.3.2
 * also fails on: mpich-4.0.3 mpich-4.3.1 intel-2021.17.0 mvapich-4.1
 */
#include "restart.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm inter = even_and_odd();
    const int root = world_rank % 2 ? 0 : world_rank == 0 ? MPI_ROOT : MPI_PROC_NULL;
    for (int collective = GATHER; collective <= ALLGATHER; collective++) {
        check_restarts((struct restart){collective, inter, root, SMALL, 0});
        check_restarts((struct restart){collective, inter, root, LARGE, 0});
    }
    MPI_Comm_free(&inter);
    return finish();
}
