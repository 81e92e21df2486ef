/* Both ranks offer MPI_SHORT_INTs to one maximum at once, with and without a fetch. The indexes are
 * small, and a number of the program's own lies in the target's gap.
 *
 * drives: accumulate-short-int fetch-short-int
 * ranks: 2
 * runs on: debian-openmpi mpich-5.0.2
 */
#include "collective.h"

enum { ROUNDS = 200 };

struct pair {
    short value, gap;
    int index;
};

int main(int argc, char **argv)
{
    struct pair *held;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_allocate(sizeof *held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &held, &window);
    *held = (struct pair){.gap = 77};
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, window);
    for (int round = 1; round <= ROUNDS; round++) {
        const struct pair offered = {(short)round, 0, 10 * round + world_rank};
        struct pair got = {0};
        if (world_rank == 0)
            MPI_Accumulate(&offered, 1, MPI_SHORT_INT, 0, 0, 1, MPI_SHORT_INT, MPI_MAXLOC, window);
        else
            MPI_Fetch_and_op(&offered, &got, MPI_SHORT_INT, 0, 0, MPI_MAXLOC, window);
        MPI_Win_flush(0, window);
        compare(got.index / 10, got.value, "the round of a fetched index");
    }
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    if (world_rank == 0)
        compare(held->index + held->gap, 10 * ROUNDS + 77, "the index and the gap");
    MPI_Win_free(&window);
    return finish();
}
