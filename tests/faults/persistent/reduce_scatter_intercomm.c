/* A request of MPI_Reduce_scatter_block_init on an intercommunicator is started three times. Right:
 * each rank gets its int of the other group's sums of that round.
 *
 * fix: persistent-intercomm
 * ranks: 4
 * fails by: wrong-result hang crash
 * fails on: debian-mpich
 * also fails on: mpich-4.2.3 intel-2021.17.0 mvapich-4.1
 * also healthy on: mpich-4.3.2
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
#ifdef INIT_OF
    int out[2], in = 0;
    MPI_Comm inter = even_and_odd();
    MPI_Request request;
    MAKE(Reduce_scatter_block, &request, out, &in, 1, MPI_INT, MPI_SUM, inter);
    for (int round = 0; round < 3; round++) {
        out[0] = 10 * round;
        out[1] = 10 * round + 1;
        watch_for_hang();
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        compare(in, 2LL * out[world_rank / 2], "round %d", round);
    }
    MPI_Request_free(&request);
    MPI_Comm_free(&inter);
#else
    puts("SETUP persistent collectives need MPI 4");
    failures++;
#endif
    return finish();
}
