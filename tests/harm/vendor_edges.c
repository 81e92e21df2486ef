/* Two threads make and free persistent collectives, each on its own communicator.
 * An array of pairs is only fetched. A rank with no data joins a collective read, and counts what
 * it got in its own datatype.
 *
 * drives: rma-request-reused empty-collective-io
 * spares: get-accumulate-pairs
 * warns of: rma-request-reused
 * ranks: 2
 * runs on: intel-2021.17.0
 */
#include "collective.h"

#include <pthread.h>

static void *sum_again_and_again(void *comm)
{
    for (int round = 0; round < 50; round++) {
        int sum = 0;
        IN_FORM(PERSISTENT, Allreduce, Iallreduce, &round, &sum, 1, MPI_INT, MPI_SUM,
                *(MPI_Comm *)comm);
        expect("a sum", sum, 2L * round);
    }
    return NULL;
}

static void use_a_file(void)
{
    int values[3] = {1, 2, 3}, items = -1;
    MPI_Status status;
    MPI_File file = scratch_file(MPI_COMM_WORLD, "edges.tmp");
    MPI_Datatype ends = vector_of(2, 1, 2, MPI_INT);
    expect("the write", MPI_File_write_at(file, 8L * world_rank, values, 1, ends, &status), 0);
    settle(file);
    MPI_File_read_at_all(file, 0, values, world_rank, ends, &status);
    MPI_Get_count(&status, ends, &items);
    expect("the items read", items, world_rank);
    MPI_Type_free(&ends);
    MPI_File_close(&file);
}

static void fetch_pairs(void)
{
    struct {
        double value;
        int index;
    } held[2] = {{1, 10}, {2, 20}}, got[3] = {[2] = {3, 30}};
    MPI_Win window;
    MPI_Win_create(held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_fence(0, window);
    MPI_Get_accumulate(NULL, 0, MPI_DOUBLE_INT, got, 2, MPI_DOUBLE_INT, 1 - world_rank, 0, 2,
                       MPI_DOUBLE_INT, MPI_NO_OP, window);
    MPI_Win_fence(0, window);
    expect("the pairs and the one behind them", got[0].index + got[1].index + got[2].index, 60);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Comm comms[2];
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[0]);
    MPI_Comm_dup(MPI_COMM_WORLD, &comms[1]);
    pthread_create(&thread, NULL, sum_again_and_again, &comms[0]);
    sum_again_and_again(&comms[1]);
    pthread_join(thread, NULL);
    MPI_Comm_free(&comms[0]);
    MPI_Comm_free(&comms[1]);
    use_a_file();
    fetch_pairs();
    return finish();
}
