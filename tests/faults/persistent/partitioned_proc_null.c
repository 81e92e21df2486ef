/* A partitioned halo exchange at the edge of a grid, whose peer is MPI_PROC_NULL. Right: both
 * requests complete in each round, every partition has arrived, and the buffer stays as it was.
 *
 * fix: partitioned-proc-null
 * ranks: 1
 * fails by: crash hang error
 * fails on: debian-mpich openmpi-5.0.5
 * also fails on: mpich-4.0.3 mpich-4.3.2 mpich-5.0.2 openmpi-5.0.10 intel-2021.17.0 mvapich-4.1
 * also healthy on: openmpi-5.0.11
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int out[4] = {1, 2, 3, 4}, in[4] = {0}, last = 3;
    MPI_Request requests[2];
    MPI_Status statuses[2];
    watch_for_hang();
    MPI_Psend_init(out, 4, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[0]);
    MPI_Precv_init(in, 2, 2, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                   &requests[1]);
    for (int round = 0; round < 2; round++) {
        int arrived = 0, count = -1;
        MPI_Startall(2, requests);
        MPI_Pready(0, requests[0]);
        MPI_Pready_range(1, 2, requests[0]);
        MPI_Pready_list(1, &last, requests[0]);
        while (!arrived)
            MPI_Parrived(requests[1], 1, &arrived);
        MPI_Waitall(2, requests, statuses);
        MPI_Get_count(&statuses[1], MPI_INT, &count);
        compare(statuses[1].MPI_SOURCE, MPI_PROC_NULL, "the source");
        compare(count, 0, "the count");
        compare(in[0], 0, "the buffer");
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    return finish();
}
