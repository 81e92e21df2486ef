/* A partitioned message is completed by MPI_Testall, twice. Right: the call succeeds, and the data
 * and the status arrive.
 *
 * fix: persistent-collective-wait
 * ranks: 2
 * fails by: wrong-result error
 * fails on: debian-mpich
 * also fails on: mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 */
#include "collective.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
    int data[4] = {0};
    MPI_Request request;
    MPI_Status status;
    if (world_rank == 0)
        MPI_Psend_init(data, 2, 2, MPI_INT, 1, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    else
        MPI_Precv_init(data, 2, 2, MPI_INT, 0, 5, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
    for (int round = 1; round <= 2; round++) {
        data[3] = world_rank ? 0 : round;
        MPI_Start(&request);
        if (world_rank == 0)
            MPI_Pready_range(0, 1, request);
        for (int done = 0; !done;)
            MPI_Testall(1, &request, &done, &status);
        compare(data[3], round, "the last int");
        if (world_rank == 1)
            compare(status.MPI_TAG, 5, "the tag");
    }
    MPI_Request_free(&request);
#else
    puts("SETUP partitioned requests need MPI 4");
    failures++;
#endif
    return finish();
}
