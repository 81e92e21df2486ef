/* MPI_Testall of a receive that is too short for its message, alone and beside one that succeeds.
 * The overflow is on purpose. Right: the call returns MPI_ERR_IN_STATUS, and the status has
 * MPI_ERR_TRUNCATE. A call in which all is well returns success.
 *
 * fix: testall-hides-error
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: openmpi-5.0.10
 * also idle on: openmpi-5.0.11 debian-openmpi
 */
#include "collective.h"

static void exchange(int count, int room)
{
    int values[2][4] = {{0}}, done = 0, error = MPI_SUCCESS, call_class, status_class;
    MPI_Request requests[2];
    MPI_Status statuses[2] = {{0}};
    for (int i = 0; i < count && world_rank == 0; i++)
        MPI_Irecv(values[i], i ? 4 : room, MPI_INT, 1, i, MPI_COMM_WORLD, &requests[i]);
    MPI_Barrier(MPI_COMM_WORLD);
    for (int i = 0; i < count && world_rank == 1; i++)
        MPI_Send(values[i], 4, MPI_INT, 0, i, MPI_COMM_WORLD);
    if (world_rank != 0)
        return;
    while (!done && error == MPI_SUCCESS)
        error = MPI_Testall(count, requests, &done, statuses);
    MPI_Error_class(error, &call_class);
    MPI_Error_class(statuses[0].MPI_ERROR, &status_class);
    compare(call_class, room < 4 ? MPI_ERR_IN_STATUS : MPI_SUCCESS, "the call of %d", count);
    compare(status_class, room < 4 ? MPI_ERR_TRUNCATE : MPI_SUCCESS, "the status of %d", count);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    exchange(1, 1);
    exchange(2, 1);
    exchange(2, 4);
    return finish();
}
