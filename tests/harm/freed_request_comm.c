/* On each of 1,100 communicators, a receive is freed while pending and then completes.
 * MPI_Comm_free must run each delete callback, and give the context ids back.
 *
 * drives: freed-self-request
 * ranks: 2
 * runs on: debian-mpich mpich-4.1.1
 */
#include "expect.h"

enum { COMMS = 1100 };

static int deleted;

static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    deleted++;
    return MPI_SUCCESS;
}

static void use_and_free(MPI_Comm parent, int key, int receives, int sends, int peer)
{
    static MPI_Comm comms[COMMS];
    static int got;
    MPI_Request request;
    deleted = 0;
    for (int i = 0; i < COMMS; i++) {
        MPI_Comm_dup(parent, &comms[i]);
        MPI_Comm_set_attr(comms[i], key, NULL);
        if (receives) {
            MPI_Recv_init(&got, 1, MPI_INT, peer, 0, comms[i], &request);
            MPI_Start(&request);
            MPI_Request_free(&request);
        }
    }
    MPI_Barrier(parent);
    for (int i = 0; sends && i < COMMS; i++)
        MPI_Ssend(&i, 1, MPI_INT, peer, 0, comms[i]);
    for (int i = 0; i < 10; i++)
        MPI_Barrier(parent);
    for (int i = 0; i < COMMS; i++)
        MPI_Comm_free(&comms[i]);
    expect("delete callbacks", deleted, COMMS);
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    int key;
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    for (int round = 0; round < 2; round++) {
        use_and_free(MPI_COMM_WORLD, key, rank == 0, rank == 1, 1 - rank);
#if MPICH_NUMVERSION >= 40003300
        use_and_free(MPI_COMM_SELF, key, 1, 1, 0);
#endif
    }
    return finish();
}
