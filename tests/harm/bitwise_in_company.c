/* All ranks update one window at once: sums, swaps and 32-bit flips, and 64-bit bitwise operations
 * whose operands change nothing. Every build of the library gets these right.
 *
 * may drive: accumulate-bitwise
 * ranks: 3
 * environment: OMPI_MCA_osc=rdma
 * runs on: openmpi-5.0.11
 */
#include "collective.h"

#include <stdint.h>

enum { SUM, KEPT_BY_OR, KEPT_BY_AND, OWNER, FLIPS, WORDS };
enum { ROUNDS = 101 };

int main(int argc, char **argv)
{
    static const int64_t pattern = 0x0123456789abcdef;
    int64_t held[WORDS] = {0, pattern, pattern, -1, 0}, old;
    MPI_Win window;
    begin(&argc, &argv);
    const int64_t rank = world_rank;
    MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    for (int round = 0; round < ROUNDS * world_size; round++) {
        const int target = round % world_size;
        MPI_Accumulate(&(int64_t){1}, 1, MPI_INT64_T, target, SUM, 1, MPI_INT64_T, MPI_SUM, window);
        MPI_Accumulate(&(int){1 << rank}, 1, MPI_INT, target, FLIPS, 1, MPI_INT, MPI_BXOR, window);
        int64_t after_or = 0, after_and = 0;
        MPI_Fetch_and_op(&(int64_t){1}, &after_or, MPI_INT64_T, target, KEPT_BY_OR, MPI_BOR,
                         window);
        MPI_Fetch_and_op(&(int64_t){-1}, &after_and, MPI_INT64_T, target, KEPT_BY_AND, MPI_BAND,
                         window);
        MPI_Compare_and_swap(&rank, &(int64_t){-1}, &old, MPI_INT64_T, target, OWNER, window);
        MPI_Win_flush(target, window);
        compare(after_or, pattern, "the word that MPI_BOR keeps");
        compare(after_and, pattern, "the word that MPI_BAND keeps");
    }
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    compare(held[SUM], (long long)ROUNDS * world_size, "the sum");
    compare(held[FLIPS], (1 << world_size) - 1, "the flipped bits");
    compare(held[OWNER] >= 0 && held[OWNER] < world_size, 1, "an owner");
    return finish();
}
