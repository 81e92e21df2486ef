/* Each of four threads polls MPI_Parrived for its own partition, from before the two sides have met
 * until it has arrived. A second transfer is under way, and the requests are used again. The
 * sender marks its short partitions all at once, which the bare library survives.
 *
 * drives: psend-restart
 * spares: partitioned-uneven
 * may drive: partitioned-some-ranks
 * ranks: 2
 * runs on: openmpi-5.0.11
 */
#include "collective.h"

#include <pthread.h>
#include <sched.h>

enum { PARTS = 4, COUNT = 8, ROUNDS = 5 };

static int data[2][PARTS][COUNT], last_seen[PARTS];
static MPI_Request requests[2];

static void *poll_partition(void *seen)
{
    const int partition = (int)((int *)seen - last_seen);
    for (int flag = 0; !flag; sched_yield())
        MPI_Parrived(requests[0], partition, &flag);
    *(int *)seen = data[0][partition][COUNT - 1];
    return NULL;
}

static void receive(int round)
{
    pthread_t threads[PARTS];
    for (int i = 0; i < PARTS; i++)
        pthread_create(&threads[i], NULL, poll_partition, &last_seen[i]);
    for (int i = 0; i < PARTS; i++) {
        pthread_join(threads[i], NULL);
        compare(last_seen[i], 10 * round + i, "the end of partition %d", i);
    }
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    compare(level, MPI_THREAD_MULTIPLE, "the level of threads");
    for (int i = 0; i < 2; i++)
        if (world_rank == 0)
            MPI_Psend_init(data[i], PARTS, COUNT, MPI_INT, 1, i, MPI_COMM_WORLD, MPI_INFO_NULL,
                           &requests[i]);
        else
            MPI_Precv_init(data[i], PARTS, COUNT, MPI_INT, 0, i, MPI_COMM_WORLD, MPI_INFO_NULL,
                           &requests[i]);
    for (int round = 1; round <= ROUNDS; round++) {
        for (int i = 0; world_rank == 0 && i < PARTS; i++)
            data[0][i][COUNT - 1] = 10 * round + i;
        for (int i = 0; i < 2; i++) {
            MPI_Start(&requests[i]);
            if (world_rank == 0)
                MPI_Pready_range(0, PARTS - 1, requests[i]);
        }
        if (world_rank == 1)
            receive(round);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
    }
    for (int i = 0; i < 2; i++)
        MPI_Request_free(&requests[i]);
    return finish();
}
