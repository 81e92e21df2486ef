/* Several MPI_Comm_idup calls in flight on one communicator, each followed by an MPI_Iallreduce on
 * it, while one rank polls. Right: all complete, with the right sums and usable duplicates, since
 * every rank starts them in the same order. Then the orders in which a repair that waited would
 * hang.
 *
 * fix: idup-overlap
 * ranks: 3
 * tries: 10
 * seconds: 8
 * fails by: wrong-result
 * fails on: debian-openmpi
 * refused on: debian-mpich
 * also fails on: openmpi-3.1 openmpi-4.0.5 openmpi-4.1.6 openmpi-5.0.5 openmpi-5.0.11
 */
#include "collective.h"

enum { DEPTH = 3, ROUNDS = 20, POLLS = 50 };

static void use_and_free(MPI_Comm *copy)
{
    int ranks = 1;
    MPI_Allreduce(MPI_IN_PLACE, &ranks, 1, MPI_INT, MPI_SUM, *copy);
    compare(ranks, world_size, "ranks of a duplicate");
    MPI_Comm_free(copy);
}

static void overlap(void)
{
    MPI_Comm copies[DEPTH];
    MPI_Request duplicates[DEPTH], reductions[DEPTH];
    int parts[DEPTH], sums[DEPTH], done;
    for (int i = 0; i < DEPTH; i++) {
        parts[i] = 1000 + i;
        MPI_Comm_idup(MPI_COMM_WORLD, &copies[i], &duplicates[i]);
        for (int poll = 0; world_rank == 0 && poll < POLLS; poll++)
            MPI_Request_get_status(duplicates[i], &done, MPI_STATUS_IGNORE);
        MPI_Iallreduce(&parts[i], &sums[i], 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD, &reductions[i]);
    }
    for (int i = 0; i < DEPTH; i++) {
        finish_request(&reductions[i]);
        finish_request(&duplicates[i]);
        compare(sums[i], (long long)world_size * parts[i], "sum %d", i);
    }
    for (int i = 0; i < DEPTH; i++)
        use_and_free(&copies[i]);
}

/* Rank 1 makes its calls only after rank 0's have returned. */
static void start_late(void)
{
    MPI_Comm copy;
    MPI_Request duplicate, barrier;
    if (world_rank == 1)
        MPI_Recv(NULL, 0, MPI_INT, 0, MPI_ANY_TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Comm_idup(MPI_COMM_WORLD, &copy, &duplicate);
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    if (world_rank == 0)
        MPI_Ssend(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    finish_request(&duplicate);
    finish_request(&barrier);
    use_and_free(&copy);
}

/* A blocking duplicate of another communicator falls before the call on some ranks, and after it on
 * others. */
static void cross_a_blocking_one(void)
{
    MPI_Comm parent, copy, other;
    MPI_Request duplicate;
    MPI_Comm_dup(MPI_COMM_WORLD, &parent);
    if (world_rank % 2)
        MPI_Comm_dup(MPI_COMM_WORLD, &other);
    MPI_Comm_idup(parent, &copy, &duplicate);
    if (world_rank % 2 == 0)
        MPI_Comm_dup(MPI_COMM_WORLD, &other);
    finish_request(&duplicate);
    use_and_free(&copy);
    use_and_free(&other);
    use_and_free(&parent);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int round = 0; round < ROUNDS; round++) {
        watch_for_hang();
        overlap();
    }
    start_late();
    cross_a_blocking_one();
    return finish();
}
