/* Windows of 1 to 12 ints from MPI_Win_allocate, and from MPI_Win_create at as many alignments.
 * Rank 0 gets, puts and accumulates in rank 1's, whose own base is aligned only by chance.
 * Right: each call reaches the int that it names, and MPI_WIN_BASE is the base.
 *
 * fix: win-unaligned-base
 * ranks: 2
 * bare rank: 0
 * fails by: wrong-result
 * fails on: debian-mpich
 * idle on: mpich-4.3.2
 * also idle on: mpich-4.0.3 debian-openmpi
 */
#include "expect.h"

static void use(MPI_Win window, int *base, int ints, int rank)
{
    int got = -1, one = 1, seven = 7, found, *attribute;
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
    for (int i = 0; i < ints; i++)
        base[i] = 100 + i;
    MPI_Win_unlock(rank, window);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0) {
        MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
        MPI_Get(&got, 1, MPI_INT, 1, 0, 1, MPI_INT, window);
        MPI_Win_flush(1, window);
        MPI_Put(&seven, 1, MPI_INT, 1, ints - 1, 1, MPI_INT, window);
        MPI_Win_flush(1, window);
        MPI_Accumulate(&one, 1, MPI_INT, 1, ints - 1, 1, MPI_INT, MPI_SUM, window);
        MPI_Win_unlock(1, window);
        expect("MPI_Get", got, 100);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, rank, 0, window);
        expect("MPI_Put and MPI_Accumulate", base[ints - 1], 8);
        MPI_Win_unlock(rank, window);
        MPI_Win_get_attr(window, MPI_WIN_BASE, &attribute, &found);
        expect("MPI_WIN_BASE, from the base", attribute - base, 0);
    }
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    static int memory[32];
    const int rank = start(&argc, &argv);
    for (int ints = 1; ints <= 12; ints++) {
        const MPI_Aint size = ints * (MPI_Aint)sizeof(int);
        int *base;
        MPI_Win window;
        MPI_Win_allocate(size, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &base, &window);
        use(window, base, ints, rank);
        MPI_Win_create(memory + ints, size, sizeof(int), MPI_INFO_NULL, MPI_COMM_WORLD, &window);
        use(window, memory + ints, ints, rank);
    }
    return finish();
}
