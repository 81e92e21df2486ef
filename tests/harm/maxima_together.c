/* Three ranks raise one unsigned number at once, in a window with the hint acc_single_intrinsic.
 * The rises that they see must add up to the last value. Then the same in shared memory. Both
 * windows are renamed, and also get sums of complex zeros.
 *
 * drives: accumulate-unsigned accumulate-complex
 * ranks: 3
 * runs on: debian-openmpi openmpi-5.0.11
 */
#include "collective.h"

#include <stdint.h>

enum { ROUNDS = 300 };

static void raise_together(const uint64_t *words, MPI_Win window)
{
    static const _Alignas(8) float zero[2];
    uint64_t rises = 0, all;
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_lock_all(0, window);
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t offered = 3 * round + world_rank;
        uint64_t old;
        MPI_Fetch_and_op(&offered, &old, MPI_UINT64_T, 0, 0, MPI_MAX, window);
        MPI_Accumulate(zero, 1, MPI_C_FLOAT_COMPLEX, 0, 1, 1, MPI_C_FLOAT_COMPLEX, MPI_SUM, window);
        MPI_Win_flush(0, window);
        rises += offered > old ? offered - old : 0;
    }
    MPI_Win_unlock_all(window);
    MPI_Allreduce(&rises, &all, 1, MPI_UINT64_T, MPI_SUM, MPI_COMM_WORLD);
    compare((long long)all, 3 * ROUNDS - 1, "the sum of the rises");
    if (world_rank == 0)
        compare(words[0] == 3 * ROUNDS - 1 && words[1] == 0, 1, "the window's words");
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    static _Alignas(4096) uint64_t own[2];
    uint64_t *shared;
    MPI_Info hints;
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Info_create(&hints);
    MPI_Info_set(hints, "acc_single_intrinsic", "true");
    MPI_Win_create(own, sizeof own, sizeof *own, hints, MPI_COMM_WORLD, &window);
    MPI_Win_set_name(window, "own");
    raise_together(own, window);
    MPI_Win_allocate_shared(sizeof own, sizeof *own, hints, MPI_COMM_WORLD, &shared, &window);
    MPI_Win_set_name(window, "counters");
    shared[0] = shared[1] = 0;
    raise_together(shared, window);
    MPI_Info_free(&hints);
    return finish();
}
