/* Rank 0 has an MPI_Comm_idup under way during a halo exchange on a small periodic grid. Rank 1
 * makes the exchange first. The two are on different communicators, so any order is legal.
 *
 * drives: ineighbor-periodic idup-overlap
 * ranks: 2
 * runs on: debian-openmpi openmpi-5.0.11
 */
#include "expect.h"

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv), out[2] = {rank, rank};
    int done, in[2];
    MPI_Comm ring, copy;
    MPI_Request duplicate, halo;
    MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
    if (rank == 0) {
        MPI_Comm_idup(MPI_COMM_WORLD, &copy, &duplicate);
        for (int i = 0; i < 100; i++)
            MPI_Test(&duplicate, &done, MPI_STATUS_IGNORE);
    }
    MPI_Neighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring);
    MPI_Ineighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, ring, &halo);
    MPI_Wait(&halo, MPI_STATUS_IGNORE);
    if (rank == 1)
        MPI_Comm_idup(MPI_COMM_WORLD, &copy, &duplicate);
    MPI_Wait(&duplicate, MPI_STATUS_IGNORE);
    expect("the halo", in[0] + in[1], 2L * (1 - rank));
    return finish();
}
