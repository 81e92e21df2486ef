/* Map grids and graphs of every size up to that of the communicator.
 * Right: as many processes get a rank as there are nodes, and the others get MPI_UNDEFINED.
 *
 * fix: topology-map
 * ranks: 4
 * bare rank: 0
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include <mpi.h>
#include <stdio.h>

static int is_wrong(int newrank, int nodes)
{
    unsigned taken = newrank == MPI_UNDEFINED ? 0 : 1u << newrank;
    MPI_Allreduce(MPI_IN_PLACE, &taken, 1, MPI_UNSIGNED, MPI_SUM, MPI_COMM_WORLD);
    return taken != (1u << nodes) - 1;
}

int main(int argc, char **argv)
{
    const int zeros[4] = {0};
    int rank, newrank, wrong = 0;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    MPI_Cart_map(MPI_COMM_WORLD, 0, zeros, zeros, &newrank);
    wrong += is_wrong(newrank, 1);
    for (int nodes = 1; nodes <= 4; nodes++) {
        const int dims[] = {nodes % 2 ? 1 : 2, nodes % 2 ? nodes : nodes / 2};
        MPI_Cart_map(MPI_COMM_WORLD, 2, dims, zeros, &newrank);
        wrong += is_wrong(newrank, nodes);
        MPI_Graph_map(MPI_COMM_WORLD, nodes, zeros, zeros, &newrank);
        wrong += is_wrong(newrank, nodes);
    }
    if (rank == 0)
        puts(wrong ? "FAIL a process outside the topology has a rank in it" : "PASS");
    MPI_Finalize();
    return wrong != 0;
}
