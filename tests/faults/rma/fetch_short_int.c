/* Rank 0 fetches an MPI_SHORT_INT from rank 1's window, as it reads it and as it replaces it.
 * Right: it gets the whole index both times.
 *
 * fix: fetch-short-int
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mpich-4.3.2 mvapich-4.1
 */
#include "collective.h"

struct pair {
    short value;
    int index;
};

int main(int argc, char **argv)
{
    const struct pair old = {1, 0x01020304}, offered = {5, 0x11223344};
    struct pair *held;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_allocate(sizeof *held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &held, &window);
    *held = old;
    MPI_Win_fence(0, window);
    for (int replaces = 0; replaces < 2; replaces++) {
        struct pair got = {0};
        if (world_rank == 0)
            MPI_Fetch_and_op(replaces ? &offered : NULL, &got, MPI_SHORT_INT, 1, 0,
                             replaces ? MPI_REPLACE : MPI_NO_OP, window);
        MPI_Win_fence(0, window);
        compare(got.index, world_rank ? 0 : old.index, "the fetched index");
    }
    compare(held->index, world_rank ? offered.index : old.index, "the window's index");
    MPI_Win_free(&window);
    return finish();
}
