/* Two threads receive from MPI_ANY_SOURCE what has already arrived, beside a receive that nothing
 * matches and that is cancelled. The messages of one sender keep their order.
 *
 * drives: any-source-arrived
 * ranks: 2
 * runs on: debian-mpich
 */
#include "expect.h"

#include <pthread.h>

enum { MESSAGES = 200, THREADS = 2, UNUSED_TAG = 9 };
static int rank, wrong[THREADS];

static void *exchange(void *count)
{
    const int tag = (int)((int *)count - wrong);
    for (int i = 0; i < MESSAGES; i += 2) {
        int sent[] = {i, i + 1}, got[3], is_cancelled;
        MPI_Request requests[5];
        MPI_Status statuses[5];
        for (int k = 0; k < 2; k++)
            MPI_Isend(&sent[k], 1, MPI_INT, 1 - rank, tag, MPI_COMM_WORLD, &requests[3 + k]);
        MPI_Probe(1 - rank, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        for (int k = 0; k < 3; k++)
            MPI_Irecv(&got[k], 1, MPI_INT, MPI_ANY_SOURCE, k < 2 ? tag : UNUSED_TAG, MPI_COMM_WORLD,
                      &requests[k]);
        MPI_Cancel(&requests[2]);
        MPI_Waitall(5, requests, statuses);
        MPI_Test_cancelled(&statuses[2], &is_cancelled);
        wrong[tag] +=
            got[0] != i || got[1] != i + 1 || statuses[0].MPI_SOURCE != 1 - rank || !is_cancelled;
    }
    return NULL;
}

int main(int argc, char **argv)
{
    int level;
    pthread_t other;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    pthread_create(&other, NULL, exchange, &wrong[1]);
    exchange(&wrong[0]);
    pthread_join(other, NULL);
    expect("wrong exchanges", wrong[0] + wrong[1], 0);
    return finish();
}
