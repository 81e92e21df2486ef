/* Without single-copy shared memory, rank 0 tries a window with rank 1, and later with rank 2, and
 * does without where that fails. Between the two, all ranks allocate a window. A second thread
 * exchanges long messages all the while.
 *
 * drives: win-no-component win-sibling-file
 * ranks: 3
 * environment: OMPI_MCA_osc=^ucx,pt2pt OMPI_MCA_btl_vader_single_copy_mechanism=none
 * runs on: debian-openmpi
 */
#include "collective.h"

#include <pthread.h>

enum { LONG = 100000, ROUNDS = 40 };

static MPI_Comm ring;
static int wrong_messages;

static void *exchange(void *unused)
{
    static int out[LONG], in[LONG];
    const int next = (world_rank + 1) % 3, last = (world_rank + 2) % 3;
    for (int round = 0; round < ROUNDS; round++) {
        out[LONG - 1] = round * 3 + world_rank;
        MPI_Sendrecv(out, LONG, MPI_INT, next, 0, in, LONG, MPI_INT, last, 0, ring,
                     MPI_STATUS_IGNORE);
        wrong_messages += in[LONG - 1] != round * 3 + last;
    }
    return unused;
}

static void get_from(int peer, int peer_in_world, MPI_Win window)
{
    static int got[LONG];
    MPI_Win_fence(0, window);
    MPI_Get(got, LONG, MPI_INT, peer, 0, LONG, MPI_INT, window);
    MPI_Win_fence(0, window);
    compare(got[LONG - 1], 7 + peer_in_world, "the last int of rank %d", peer_in_world);
    MPI_Win_free(&window);
}

static void try_with(int partner)
{
    static int own[LONG];
    MPI_Comm pair;
    MPI_Win window;
    const int is_member = world_rank == 0 || world_rank == partner;
    MPI_Comm_split(MPI_COMM_WORLD, is_member ? 0 : MPI_UNDEFINED, 0, &pair);
    if (!is_member)
        return;
    own[LONG - 1] = 7 + world_rank;
    MPI_Comm_set_errhandler(pair, MPI_ERRORS_RETURN);
    if (MPI_Win_create(own, sizeof own, 1, MPI_INFO_NULL, pair, &window) == MPI_SUCCESS)
        get_from(world_rank == 0, partner - world_rank, window);
    MPI_Comm_free(&pair);
}

int main(int argc, char **argv)
{
    int level, *own;
    pthread_t thread;
    MPI_Win window;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &ring);
    pthread_create(&thread, NULL, exchange, NULL);
    try_with(1);
    MPI_Win_allocate(LONG * sizeof *own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &own, &window);
    own[LONG - 1] = 7 + world_rank;
    get_from((world_rank + 1) % 3, (world_rank + 1) % 3, window);
    try_with(2);
    pthread_join(thread, NULL);
    exchange(NULL);
    compare(wrong_messages, 0, "wrong messages");
    MPI_Comm_free(&ring);
    return finish();
}
