/* Large in-place reduces to every root, on communicators of each origin. The program then turns
 * MPICH's device collectives off, and the algorithm that it gets would crash on equal buffers.
 *
 * fix: reduce-in-place
 * ranks: 3
 * bare rank: 0
 * fails by: crash
 * fails on: debian-mpich
 * also fails on: mpich-4.1.1
 */
#include "expect.h"

enum { COUNT = 40000 };

static int values[COUNT];

static void reduce_to_every_root(MPI_Comm comm)
{
    int rank, size;
    MPI_Comm_rank(comm, &rank);
    MPI_Comm_size(comm, &size);
    for (int round = 0; round < 3 * size; round++) {
        const int root = round % size;
        for (int i = 0; i < COUNT; i++)
            values[i] = i + rank;
        MPI_Reduce(rank == root ? MPI_IN_PLACE : values, rank == root ? values : NULL, COUNT,
                   MPI_INT, MPI_SUM, root, comm);
        for (int i = 0; rank == root && i < COUNT; i++)
            expect("a sum", values[i], size * i + size * (size - 1) / 2);
    }
}

static void turn_device_reduce_off(void)
{
    int provided, index, count;
    MPI_T_cvar_handle handle;
    MPI_T_init_thread(MPI_THREAD_SINGLE, &provided);
    if (MPI_T_cvar_get_index("MPIR_CVAR_REDUCE_DEVICE_COLLECTIVE", &index) == MPI_SUCCESS &&
        MPI_T_cvar_handle_alloc(index, NULL, &handle, &count) == MPI_SUCCESS)
        MPI_T_cvar_write(handle, &(int){0});
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    MPI_Comm comms[6], between;
    MPI_Group all;
    MPI_Request request;
    MPI_Comm_group(MPI_COMM_WORLD, &all);
    MPI_Comm_split(MPI_COMM_WORLD, 0, rank ? 3 - rank : 0, &comms[0]);
    MPI_Comm_split(MPI_COMM_WORLD, rank > 0, 0, &comms[1]);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &comms[2]);
    MPI_Comm_create_group(MPI_COMM_WORLD, all, 0, &comms[3]);
    MPI_Intercomm_create(comms[1], 0, MPI_COMM_WORLD, rank == 0, 0, &between);
    MPI_Intercomm_merge(between, rank > 0, &comms[4]);
    MPI_Comm_idup(MPI_COMM_WORLD, &comms[5], &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    for (int i = 0; i < 6; i++) {
        reduce_to_every_root(comms[i]);
        MPI_Comm_free(&comms[i]);
    }
    MPI_Comm_free(&between);
    MPI_Group_free(&all);

    turn_device_reduce_off();
    reduce_to_every_root(MPI_COMM_WORLD);
    return finish();
}
