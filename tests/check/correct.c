/* A correct program that the comparison of collectives could disturb. Runs on three ranks. */
#include "fixture.h"

static int wrong;

/* A receive that takes any message must get the program's own. */
static void wildcard_receive(void)
{
    int got = -1, sum;
    MPI_Request request;
    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &request);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    MPI_Send(&sum, 1, MPI_INT, (rank + 1) % 3, 0, WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    wrong += got != 3;
}

/* Each rank starts its broadcast only when the one before has come back from starting its own. */
static void nonblocking_calls_return(void)
{
    int value = rank ? 0 : 42, sum;
    MPI_Request request;
    if (rank > 0)
        MPI_Recv(NULL, 0, MPI_INT, rank - 1, 1, WORLD, MPI_STATUS_IGNORE);
    MPI_Ibcast(&value, 1, MPI_INT, 0, WORLD, &request);
    if (rank < 2)
        MPI_Send(NULL, 0, MPI_INT, rank + 1, 1, WORLD);
    MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, inter);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    wrong += value != 42 || sum != (rank ? 0 : 3);
}

/* The others reach MPI_Finalize only after rank 0, from within its own, has let them go. */
static int release_others(MPI_Comm self, int keyval, void *value, void *state)
{
    (void)self, (void)keyval, (void)value, (void)state;
    for (int other = 1; other < 3; other++)
        MPI_Send(NULL, 0, MPI_INT, other, 2, WORLD);
    return MPI_SUCCESS;
}

int main(void)
{
    int keyval;
    start();
    wildcard_receive();
    nonblocking_calls_return();
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, release_others, &keyval, NULL);
    if (rank == 0)
        MPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
    else
        MPI_Recv(NULL, 0, MPI_INT, 0, 2, WORLD, MPI_STATUS_IGNORE);
    stop();
    puts(wrong ? "FAIL" : "PASS");
    return wrong;
}
