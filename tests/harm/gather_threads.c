/* On each rank but 0, one thread waits as the root of an MPI_Gather. Rank 0 joins those only after
 * a persistent gather, which the other thread makes. Rank 2 forwards in that one, and the rest are
 * leaves.
 *
 * drives: gather-init-stale
 * warns of: gather-init-stale
 * ranks: 4
 * runs on: debian-mpich
 */
#include "expect.h"

#include <pthread.h>
#include <unistd.h>

enum { RANKS = 4 };

static MPI_Comm pairs[RANKS];

static void *gather(void *pair)
{
    int both[2];
    MPI_Gather(&(int){1}, 1, MPI_INT, both, 1, MPI_INT, 1, *(MPI_Comm *)pair);
    return NULL;
}

int main(int argc, char **argv)
{
    int rank, level, all[RANKS];
    pthread_t thread;
    MPI_Request request;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int other = 1; other < RANKS; other++)
        MPI_Comm_split(MPI_COMM_WORLD, rank == 0 || rank == other, rank, &pairs[other]);
    if (rank > 0) {
        pthread_create(&thread, NULL, gather, &pairs[rank]);
        usleep(300000);
    }
    /* Enough of them that any wait for the other thread would outlast the test's limit. */
    for (int round = 0; round < 100; round++) {
        MPI_Gather_init(&rank, 1, MPI_INT, all, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL,
                        &request);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        MPI_Request_free(&request);
        for (int i = 0; rank == 0 && i < RANKS; i++)
            expect("a gathered rank", all[i], i);
    }
    for (int other = 1; rank == 0 && other < RANKS; other++)
        gather(&pairs[other]);
    if (rank > 0)
        pthread_join(thread, NULL);
    return finish();
}
