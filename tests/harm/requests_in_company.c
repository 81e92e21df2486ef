/* Requests that fixes follow, in one array with others: inactive, freed while active, with their
 * datatype freed, and for MPI_PROC_NULL. An added error code keeps its class.
 *
 * drives: ssend-init-not-sync persistent-collective-wait isendrecv isendrecv-derived-type
 * drives: isendrecv-replace-packed
 * spares: irecv-procnull-status added-error-string
 * ranks: 2
 * runs on: mpich-4.3.2
 */
#include "expect.h"

enum { SEND, BARRIER, EXCHANGE, REPLACE, NOBODY, RECEIVE, REQUESTS };

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv), peer = 1 - rank, mine[3] = {rank, -1, rank};
    int got[3] = {-1, -1, -1}, swapped[2] = {rank, rank}, plain = -1, done, indices[REQUESTS], code,
        class;
    MPI_Request requests[REQUESTS];
    MPI_Status statuses[REQUESTS];
    MPI_Datatype gapped = vector_of(2, 1, 2, MPI_INT);
    MPI_Ssend_init(mine, 1, MPI_INT, peer, 1, MPI_COMM_WORLD, &requests[SEND]);
    MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[BARRIER]);
    MPI_Startall(2, requests);
    MPI_Isendrecv(mine, 1, gapped, peer, 2, got, 1, gapped, peer, 2, MPI_COMM_WORLD,
                  &requests[EXCHANGE]);
    MPI_Isendrecv_replace(swapped, 0, MPI_SHORT_INT, peer, 3, peer, 3, MPI_COMM_WORLD,
                          &requests[REPLACE]);
    MPI_Isendrecv(mine, 1, MPI_INT, MPI_PROC_NULL, 0, &code, 1, MPI_INT, MPI_PROC_NULL, 0,
                  MPI_COMM_WORLD, &requests[NOBODY]);
    MPI_Irecv(&plain, 1, MPI_INT, peer, 1, MPI_COMM_WORLD, &requests[RECEIVE]);
    MPI_Type_free(&gapped);
    int completed = 0;
    for (done = 0; done != MPI_UNDEFINED;
         MPI_Waitsome(REQUESTS, requests, &done, indices, statuses))
        completed += done;
    expect("completions", completed, REQUESTS);
    expect("the data", got[0] == peer && got[1] == -1 && got[2] == peer && plain == peer, 1);
    expect("the persistent handles",
           requests[SEND] != MPI_REQUEST_NULL && requests[BARRIER] != MPI_REQUEST_NULL, 1);

    MPI_Start(&requests[SEND]);
    MPI_Request_free(&requests[SEND]);
    MPI_Request_free(&requests[BARRIER]);
    MPI_Recv(&plain, 1, MPI_INT, peer, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Add_error_code(MPI_ERR_ARG, &code);
    MPI_Error_string(code, (char[MPI_MAX_ERROR_STRING]){0}, &done);
    MPI_Error_class(code, &class);
    expect("the class of an added code", class, MPI_ERR_ARG);
    return finish();
}
