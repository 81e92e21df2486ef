/* Persistent collectives are run and freed, and then gets with requests are waited for, in three
 * rounds. Right: each get brings the other rank's int.
 *
 * fix: rma-request-reused
 * ranks: 2
 * fails by: crash
 * fails on: intel-2021.17.0
 * also fails on: intel-2021.14.1
 * also healthy on: intel-2021.13.0 mvapich-4.1
 * also refused on: mpich-4.3.2
 */
#include "collective.h"

enum { REQUESTS = 8 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
#ifdef INIT_OF
    int own = world_rank, got[REQUESTS];
    MPI_Request requests[REQUESTS];
    MPI_Win window;
    MPI_Win_create(&own, sizeof own, sizeof own, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < REQUESTS - round; i++)
            START_NEW(Allreduce, &requests[i], &world_rank, &got[i], 1, MPI_INT, MPI_SUM,
                      MPI_COMM_WORLD);
        for (int i = 0; i < REQUESTS - round; i++)
            finish_request(&requests[i]);
        for (int i = 0; i < REQUESTS; i++)
            MPI_Rget(&got[i], 1, MPI_INT, 1 - world_rank, 0, 1, MPI_INT, window, &requests[i]);
        for (int i = 0; i < REQUESTS; i++) {
            MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
            compare(got[i], 1 - world_rank, "the other rank's int");
        }
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
#else
    puts("SETUP persistent collectives need MPI 4");
#endif
    return finish();
}
