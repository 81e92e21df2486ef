/* sessions LIVES: MPI starts and ends with sessions alone, two at a time. In each life, requests
 * are freed while pending, and a halo is exchanged on a small periodic grid. */
#include "expect.h"

#include <stdlib.h>

static int deleted;

static int on_delete(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    deleted++;
    return MPI_SUCCESS;
}

static void live(void)
{
    const int out[4] = {0, 1, 2, 3};
    int in[4], key;
    MPI_Session first, second;
    MPI_Group me;
    MPI_Comm alone, grid;
    MPI_Request request;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &first);
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &second);
    MPI_Session_finalize(&first);
    MPI_Group_from_session_pset(second, "mpi://WORLD", &me);
    MPI_Comm_create_from_group(me, "mpimend.world", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &grid);
    MPI_Group_free(&me);
    MPI_Comm_free(&grid);
    MPI_Group_from_session_pset(second, "mpi://SELF", &me);
    MPI_Comm_create_from_group(me, "mpimend.test", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &alone);
    MPI_Group_free(&me);
    MPI_Cart_create(alone, 2, (int[]){1, 1}, (int[]){1, 1}, 0, &grid);
    MPI_Ineighbor_alltoall(out, 1, MPI_INT, in, 1, MPI_INT, grid, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 4; i++)
        expect("a block of the halo", in[i], i ^ 1);
    MPI_Comm_free(&grid);

    /* The communicator is freed while the request still refers to it. */
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_delete, &key, NULL);
    MPI_Comm_set_attr(alone, key, NULL);
    MPI_Comm_free_keyval(&key);
    MPI_Request send;
    MPI_Recv_init(in, 1, MPI_INT, 0, 0, alone, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
    MPI_Send_init(out, 1, MPI_INT, 0, 0, alone, &send);
    MPI_Comm_free(&alone);
    MPI_Start(&send);
    MPI_Wait(&send, MPI_STATUS_IGNORE);
    MPI_Request_free(&send);
    MPI_Session_finalize(&second);
}

int main(int argc, char **argv)
{
    const long lives = argc > 1 ? strtol(argv[1], NULL, 10) : 1;
    for (long life = 1; life <= lives; life++) {
        live();
        expect("communicators that were deleted by the end of a life", deleted, life);
    }
    puts(failures ? "FAIL" : "PASS");
    return failures != 0;
}
