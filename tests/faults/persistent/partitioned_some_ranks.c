/* Ranks 0 and 1 exchange partitions over an intercommunicator, and rank 2 makes no transfer.
 * Right: the data arrives.
 *
 * fix: partitioned-some-ranks
 * ranks: 3
 * seconds: 8
 * fails by: hang
 * fails on: openmpi-5.0.11
 * also fails on: openmpi-5.0.5
 * also refused on: mpich-5.0.2
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int data[2] = {world_rank, 7 * world_rank};
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm inter = even_and_odd();
    watch_for_hang();
    if (world_rank == 1) {
        MPI_Psend_init(data, 2, 1, MPI_INT, 0, 0, inter, MPI_INFO_NULL, &request);
        MPI_Start(&request);
        MPI_Pready_range(0, 1, request);
    } else if (world_rank == 0) {
        MPI_Precv_init(data, 2, 1, MPI_INT, 0, 0, inter, MPI_INFO_NULL, &request);
        MPI_Start(&request);
    }
    finish_request(&request);
    compare(data[1], world_rank == 2 ? 14 : 7, "the second partition");
    MPI_Comm_free(&inter);
    return finish();
}
