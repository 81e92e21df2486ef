/* Give persistent collectives to each wait and test call: before their first start, while active,
 * and after they have completed. Right: each is reported once per start, and never when inactive.
 *
 * fix: persistent-collective-wait
 * ranks: 2
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: openmpi-5.0.11
 * also fails on: mpich-4.0.3 mpich-4.1.2 mpich-4.3.2 mpich-5.0.2 abi-mpich-5.0.2
 * also fails on: intel-2021.17.0 mvapich-4.1
 */
#include <mpi.h>
#include <stdio.h>

#if MPI_VERSION >= 4 || OMPI_MAJOR_VERSION >= 5
/* Most are MPI_REQUEST_NULL. */
enum { SLOTS = 40, SUM = 1, BROADCAST = 37, WAYS = 6 };
static MPI_Request requests[SLOTS];

/* The tests go first: where they are wrong, the waits would never return. */
static int seem_inactive(void)
{
    int flags[4], index, count, indices[SLOTS];
    MPI_Status status, statuses[SLOTS];
    MPI_Test(&requests[SUM], &flags[0], &status);
    MPI_Request_get_status(requests[BROADCAST], &flags[1], &status);
    MPI_Testall(SLOTS, requests, &flags[2], statuses);
    MPI_Testany(SLOTS, requests, &index, &flags[3], &status);
    MPI_Testsome(SLOTS, requests, &count, indices, statuses);
    if (!flags[0] || !flags[1] || !flags[2] || !flags[3] || index != MPI_UNDEFINED ||
        count != MPI_UNDEFINED)
        return 0;
    MPI_Waitall(SLOTS, requests, statuses);
    MPI_Waitany(SLOTS, requests, &index, &status);
    MPI_Waitsome(SLOTS, requests, &count, indices, statuses);
    MPI_Wait(&requests[SUM], &status);
    return index == MPI_UNDEFINED && count == MPI_UNDEFINED && status.MPI_TAG == MPI_ANY_TAG &&
           requests[SUM] != MPI_REQUEST_NULL && requests[BROADCAST] != MPI_REQUEST_NULL;
}

/* How many requests one call of this way completes. */
static int complete_some(int way)
{
    int flag = 0, count = 0, indices[SLOTS];
    MPI_Status statuses[SLOTS];
    switch (way) {
    case 0:
        MPI_Wait(&requests[SUM], statuses);
        while (!flag)
            MPI_Test(&requests[BROADCAST], &flag, statuses);
        return 2;
    case 1:
        MPI_Testall(SLOTS, requests, &flag, statuses);
        return flag ? 2 : 0;
    case 2:
        MPI_Waitany(SLOTS, requests, indices, statuses);
        return 1;
    case 3:
        MPI_Testany(SLOTS, requests, indices, &flag, statuses);
        return flag;
    case 4:
        MPI_Waitsome(SLOTS, requests, &count, indices, statuses);
        return count;
    default:
        MPI_Testsome(SLOTS, requests, &count, indices, statuses);
        return count;
    }
}

int main(int argc, char **argv)
{
    int rank, value, sum, copy;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int i = 0; i < SLOTS; i++)
        requests[i] = MPI_REQUEST_NULL;
    MPI_Allreduce_init(&value, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, MPI_INFO_NULL,
                       &requests[SUM]);
    MPI_Bcast_init(&copy, 1, MPI_INT, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &requests[BROADCAST]);

    int right = seem_inactive();
    for (int way = 0; way < WAYS && right; way++) {
        value = way;
        copy = rank == 0 ? way : -1;
        MPI_Start(&requests[SUM]);
        MPI_Startall(1, &requests[BROADCAST]);
        for (int done = 0; done < 2;)
            done += complete_some(way);
        right = sum == 2 * way && copy == way && seem_inactive();
    }
    if (!right) {
        puts("FAIL an inactive request is taken for active");
        return 1;
    }
    MPI_Request_free(&requests[SUM]);
    MPI_Request_free(&requests[BROADCAST]);

    MPI_Barrier_init(MPI_COMM_WORLD, MPI_INFO_NULL, &requests[0]);
    MPI_Request_free(&requests[0]);
    if (rank == 0)
        puts("PASS");
    MPI_Finalize();
    return 0;
}
#else
int main(void)
{
    puts("SETUP persistent collectives need MPI 4");
    return 2;
}
#endif
