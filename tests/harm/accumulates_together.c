/* Two ranks add to the same words at once, one with a short call and one with a long fetching one.
 * No update may be lost. Then padded pairs are replaced by equal ones, and a window has no memory.
 *
 * drives: get-accumulate-result win-shared-query-null accumulate-padded-pairs
 * spares: win-unaligned-base
 * ranks: 2
 * runs on: debian-openmpi mpich-5.0.2
 */
#include "expect.h"

enum { LONG = 40, ROUNDS = 200 };

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    long *words, ones[LONG], old[LONG];
    MPI_Win window;
    MPI_Win_allocate(sizeof ones, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &words, &window);
    for (int i = 0; i < LONG; i++)
        ones[i] = 1, words[i] = 0;
    MPI_Win_fence(0, window);
    for (int round = 0; round < ROUNDS; round++) {
        MPI_Get_accumulate(ones, rank ? LONG : 1, MPI_LONG, old, rank ? LONG : 1, MPI_LONG, 0, 0,
                           rank ? LONG : 1, MPI_LONG, MPI_SUM, window);
        MPI_Win_fence(0, window);
    }
    if (rank == 0)
        expect("the sums", words[0] + words[LONG - 1], 3L * ROUNDS);
    const struct {
        long value;
        int index;
    } pairs[2] = {{ROUNDS, ROUNDS}, {ROUNDS, ROUNDS}};
    MPI_Accumulate(pairs, 2, MPI_LONG_INT, 0, 2, 2, MPI_LONG_INT, MPI_REPLACE, window);
    MPI_Win_fence(0, window);
    for (int i = 1; rank == 0 && i < LONG; i++)
        expect("a word", words[i], ROUNDS);
    MPI_Win_free(&window);

    MPI_Aint size = -1;
    int unit;
    MPI_Win_allocate_shared(0, 1, MPI_INFO_NULL, MPI_COMM_SELF, &words, &window);
    MPI_Win_shared_query(window, MPI_PROC_NULL, &size, &unit, &words);
    expect("the size of an empty window", size, 0);
    MPI_Win_free(&window);
    return finish();
}
