/* Meets one fault that a fix sees and two that fixes guard against, twice each. Then it is killed.
 * One rank. */
#include <mpi.h>
#include <signal.h>
#include <stddef.h>

int main(void)
{
    int sent = 1, received[2], one = 1, count;
    char packed[64];
    MPI_Datatype pair, absolute;
    MPI_Aint address;
    MPI_Status status;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Type_contiguous(2, MPI_INT, &pair);
    MPI_Type_commit(&pair);
    MPI_Get_address(&sent, &address);
    MPI_Type_create_hindexed(1, &one, &address, MPI_INT, &absolute);
    MPI_Type_commit(&absolute);
    for (int round = 0; round < 2; round++) {
        MPI_Allgatherv(&sent, 1, MPI_INT, received, &one, &one, MPI_INT, MPI_COMM_SELF);
        MPI_Status_set_elements(&status, pair, 1);
        count = 0;
        MPI_Pack(MPI_BOTTOM, 1, absolute, packed, sizeof packed, &count, MPI_COMM_SELF);
        MPI_Isendrecv(&sent, 1, MPI_INT, MPI_PROC_NULL, 0, received, 1, MPI_INT, MPI_PROC_NULL, 0,
                      MPI_COMM_SELF, &request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    return raise(SIGKILL);
}
