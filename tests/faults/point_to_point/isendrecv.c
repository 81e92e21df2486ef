/* MPI_Isendrecv and MPI_Isendrecv_replace with MPI_PROC_NULL for both peers, and then along a line
 * of ranks, whose ends have it for one. Right: a buffer changes only if it has a source.
 *
 * fix: isendrecv
 * ranks: 2
 * bare rank: 1
 * fails by: crash
 * fails on: debian-mpich
 * healthy on: mpich-4.0.3
 * also healthy on: mpich-4.1.1 abi-mpich-5.0.2 openmpi-5.0.11
 */
#include "isendrecv.h"

static void shift(int rank, int dest, int source)
{
    int outgoing = 10 + rank, incoming = -1, replaced = 20 + rank;
    MPI_Request request;
    MPI_Isendrecv(&outgoing, 1, MPI_INT, dest, 0, &incoming, 1, MPI_INT, source, 0, MPI_COMM_WORLD,
                  &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("MPI_Isendrecv", incoming, source == MPI_PROC_NULL ? -1 : 10 + source);
    MPI_Isendrecv_replace(&replaced, 1, MPI_INT, dest, 0, source, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    expect("MPI_Isendrecv_replace", replaced, 20 + (source == MPI_PROC_NULL ? rank : source));
}

int main(int argc, char **argv)
{
    const int rank = start_with_isendrecv(&argc, &argv);
    if (rank == 0)
        shift(rank, MPI_PROC_NULL, MPI_PROC_NULL);
    shift(rank, rank == 0 ? 1 : MPI_PROC_NULL, rank == 0 ? MPI_PROC_NULL : 0);
    return finish();
}
