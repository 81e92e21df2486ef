/* Rank 0 frees a receive from MPI_ANY_SOURCE, with gaps, whose message has arrived from another
 * simulated node. It reads the data once it has received that sender's next message.
 *
 * drives: any-source-arrived
 * ranks: 2
 * environment: MPIR_CVAR_NUM_CLIQUES=2
 * runs on: mvapich-4.1 mpich-5.0.2
 */
#include "expect.h"

enum { DATA, NOTICE };

int main(int argc, char **argv)
{
    static int got[3];
    const int rank = start(&argc, &argv), sent[] = {5, 6};
    MPI_Datatype spaced = vector_of(2, 1, 2, MPI_INT);
    if (rank == 1) {
        MPI_Send(sent, 2, MPI_INT, 0, DATA, MPI_COMM_WORLD);
        MPI_Send(NULL, 0, MPI_INT, 0, NOTICE, MPI_COMM_WORLD);
    } else {
        MPI_Request request;
        MPI_Probe(1, NOTICE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        MPI_Irecv(got, 1, spaced, MPI_ANY_SOURCE, DATA, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
        MPI_Recv(NULL, 0, MPI_INT, 1, NOTICE, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        expect("the data", 10 * got[0] + got[2], 56);
    }
    MPI_Type_free(&spaced);
    return finish();
}
