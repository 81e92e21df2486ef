/* MPI_Ialltoallw on grids with more and with fewer neighbours than ranks. The array of datatypes
 * ends at an unreadable page, and each datatype is freed while the call is under way. Right: the
 * blocks are exchanged.
 *
 * fix: ialltoallw-on-grid
 * ranks: 2
 * fails by: crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-4.1.6
 * also healthy on: openmpi-5.0.11
 */
#include "collective.h"

#include <sys/mman.h>
#include <unistd.h>

enum { RANKS = 2 };

static void exchange(MPI_Comm comm, MPI_Datatype *types, const char *what)
{
    int out[RANKS], in[RANKS] = {0}, counts[RANKS], starts[RANKS];
    MPI_Request request;
    for (int rank = 0; rank < RANKS; rank++) {
        out[rank] = 10 * world_rank + rank;
        counts[rank] = 1;
        starts[rank] = rank * (int)sizeof(int);
        types[rank] = vector_of(1, 1, 1, MPI_INT);
    }
    MPI_Ialltoallw(out, counts, starts, types, in, counts, starts, types, comm, &request);
    for (int rank = 0; rank < RANKS; rank++)
        MPI_Type_free(&(MPI_Datatype){types[rank]});
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int rank = 0; rank < RANKS; rank++)
        compare(in[rank], 10 * rank + world_rank, "%s, block %d", what, rank);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const size_t page = sysconf(_SC_PAGESIZE);
    char *pages = mmap(NULL, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pages + page, page, PROT_NONE);
    MPI_Datatype *const types = (MPI_Datatype *)(pages + page) - RANKS;

    MPI_Comm comm;
    MPI_Cart_create(MPI_COMM_WORLD, 3, (int[]){RANKS, 1, 1}, (int[3]){0}, 0, &comm);
    exchange(comm, types, "six neighbours");
    MPI_Graph_create(MPI_COMM_WORLD, RANKS, (int[]){1, 2}, (int[]){1, 0}, 0, &comm);
    exchange(comm, types, "one neighbour");
    return finish();
}
