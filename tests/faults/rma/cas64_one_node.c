/* Each rank counts up every rank's 64-bit word with MPI_Compare_and_swap, its own too, in a window
 * of MPI_Win_allocate and in one of MPI_Win_create. Right: no step is lost.
 *
 * fix: cas64-one-node
 * ranks: 2
 * fails by: crash wrong-result hang
 * seconds: 20
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-4.1.1
 * also idle on: openmpi-4.0.5 openmpi-4.1.6 openmpi-5.0.11
 */
#include "collective.h"

#include <stdint.h>

enum { STEPS = 50 };

static void count_up(MPI_Win window, int64_t *word, const char *what)
{
    const int64_t first = INT64_C(1) << 40;
    *word = first;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, window);
    for (int step = 0; step < STEPS * world_size; step++)
        for (int64_t seen = first, guess = 0; seen != guess;) {
            guess = seen;
            const int64_t fresh = guess + 1;
            MPI_Compare_and_swap(&fresh, &guess, &seen, MPI_INT64_T, step % world_size, 0, window);
            MPI_Win_flush_all(window);
        }
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    compare(*word - first, (long long)STEPS * world_size, "the steps in %s memory", what);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int64_t *allocated, own;
    MPI_Win window;
    MPI_Win_allocate(sizeof own, sizeof own, MPI_INFO_NULL, MPI_COMM_WORLD, &allocated, &window);
    count_up(window, allocated, "allocated");
    MPI_Win_create(&own, sizeof own, sizeof own, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    count_up(window, &own, "the program's");
    return finish();
}
