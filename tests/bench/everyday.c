/* everyday FOLDER SIDE [NAME...]: time the everyday operations, or the named ones.
 * Two such jobs, of side 0 and 1, take turns on the same cores, so that both meet the same machine.
 * Each rank sleeps on the pipe FOLDER/SIDE.RANK until its twin wakes it. Rank 0 prints a line for
 * each turn: the name of the operation, and the nanoseconds of a round. */
#include "clock.h"
#include "everyday_operations.h"

#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { TURNS = 9, NANOSECONDS_OF_A_TURN = 1500000 };

static int own_pipe, twins_pipe;

static void wake_twin(void)
{
    if (write(twins_pipe, "", 1) != 1)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

static void sleep_until_woken(void)
{
    if (read(own_pipe, &(char){0}, 1) != 1)
        MPI_Abort(MPI_COMM_WORLD, 1);
}

/* The first rounds only refill the caches. */
static double batch(const struct operation *operation, long rounds)
{
    for (long round = 0; round <= rounds / 8; round++)
        operation->run();
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = nanoseconds();
    for (long round = 0; round < rounds; round++)
        operation->run();
    double each = (nanoseconds() - start) / (double)rounds;
    MPI_Allreduce(MPI_IN_PLACE, &each, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return each;
}

static void measure(const struct operation *operation, int prints)
{
    double each[TURNS];
    long rounds = 1;
    for (int turn = -3; turn < TURNS; turn++) {
        sleep_until_woken();
        const double time = batch(operation, rounds);
        wake_twin();
        if (turn < 0)
            rounds = 2 + (long)(NANOSECONDS_OF_A_TURN / time);
        else
            each[turn] = time;
    }
    for (int turn = 0; prints && turn < TURNS; turn++)
        printf("%s %f\n", operation->name, each[turn]);
}

int main(int argc, char **argv)
{
    int rank;
    char path[4096];
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int side = argv[2][0] - '0';
    snprintf(path, sizeof path, "%s/%d.%d", argv[1], side, rank);
    own_pipe = open(path, O_RDWR);
    snprintf(path, sizeof path, "%s/%d.%d", argv[1], !side, rank);
    twins_pipe = open(path, O_RDWR);
    snprintf(path, sizeof path, "%s/%d.data", argv[1], side);
    operations_begin(path);
    if (side == 1)
        wake_twin();
    for (const struct operation *operation = operations; operation->name; operation++) {
        int is_wanted = argc == 3;
        for (int i = 3; i < argc; i++)
            is_wanted |= strcmp(argv[i], operation->name) == 0;
        if (is_wanted)
            measure(operation, rank == 0);
    }
    if (side == 0)
        sleep_until_woken();
    operations_end();
    return MPI_Finalize();
}
