/* While MPI_Sendrecv_replace waits for its message, a second thread frees the call's datatype and
 * communicator. The peer tells that thread when the call has begun, and answers only afterwards.
 *
 * drives: sendrecv-replace-split
 * ranks: 2
 * runs on: mpich-5.0.2 mpich-4.3.2 mpich-4.1.1
 */
#include "collective.h"

#include <pthread.h>

enum { RECORDS = 1000 };

static struct {
    int number;
    double value;
} records[RECORDS];
static MPI_Datatype type;
static MPI_Comm comm;

static void *free_handles(void *unused)
{
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    return unused;
}

static void replace(void)
{
    pthread_t other;
    pthread_create(&other, NULL, free_handles, NULL);
    MPI_Sendrecv_replace(records, RECORDS, type, 1, 0, 1, 0, comm, MPI_STATUS_IGNORE);
    pthread_join(other, NULL);
    compare(records[RECORDS - 1].number, 7, "the last record");
}

static void answer(void)
{
    static char packed[sizeof records];
    MPI_Recv(packed, sizeof packed, MPI_PACKED, 0, 0, comm, MPI_STATUS_IGNORE);
    MPI_Sendrecv(NULL, 0, MPI_INT, 0, 0, NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    records[RECORDS - 1].number = 7;
    MPI_Send(records, RECORDS, type, 0, 0, comm);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
}

int main(int argc, char **argv)
{
    int level;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    compare(level, MPI_THREAD_MULTIPLE, "the level of threads");
    type = struct_of(MPI_INT, MPI_DOUBLE, 8);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    if (world_rank == 0)
        replace();
    else
        answer();
    return finish();
}
