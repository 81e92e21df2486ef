/* One-sided calls that the libraries get right: a 32-bit and a 64-bit swap beside accumulates from
 * the other rank, under a shared lock, and a window of one process that a component does take. The
 * accumulates have an origin type with an offset, and several items of a derived target type.
 *
 * spares: cas64-one-node win-create-one-rank accumulate-origin-offset accumulate-target-count
 * ranks: 2
 * runs on: debian-openmpi
 */
#include "collective.h"

#include <stdint.h>

enum { STEPS = 100 };

static void swap_beside_accumulates(void)
{
    int64_t words[3] = {0}, ones[] = {0, 1, 1}, guess = 0, seen = 0;
    int32_t small = 0, five = 5, old = -1;
    MPI_Datatype later, one = vector_of(1, 1, 1, MPI_INT64_T);
    MPI_Win window;
    MPI_Type_create_indexed_block(1, 2, (int[]){1}, MPI_INT64_T, &later);
    MPI_Type_commit(&later);
    MPI_Win_create(words, sizeof words, sizeof *words, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    for (int step = 0; step < STEPS && world_rank == 1; step++)
        MPI_Accumulate(ones, 1, later, 1, 0, 2, one, MPI_SUM, window);
    for (int step = 0; step < STEPS && world_rank == 0; step += seen == guess) {
        guess = seen;
        const int64_t fresh = guess + 1;
        MPI_Compare_and_swap(&fresh, &guess, &seen, MPI_INT64_T, 1, 0, window);
        MPI_Win_flush(1, window);
    }
    if (world_rank == 0)
        MPI_Compare_and_swap(&five, &small, &old, MPI_INT32_T, 1, 2, window);
    MPI_Win_unlock(1, window);
    MPI_Win_free(&window);
    if (world_rank == 1)
        compare(words[0] * 1000000 + words[1] * 1000 + words[2], 200100005, "the three words");
    MPI_Type_free(&later);
    MPI_Type_free(&one);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int *cell, value = 3;
    MPI_Win window;
    swap_beside_accumulates();
    MPI_Win_allocate(sizeof *cell, 1, MPI_INFO_NULL, MPI_COMM_SELF, &cell, &window);
    MPI_Win_fence(0, window);
    MPI_Put(&value, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    compare(*cell, value, "the cell");
    MPI_Win_free(&window);
    return finish();
}
