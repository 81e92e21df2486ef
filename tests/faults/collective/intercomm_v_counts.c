/* The v collectives between two groups of two, in which the first rank of each counts in pairs of
 * ints and the second in ints. Right: the signatures match, so every block arrives whole.
 *
 * fix: intercomm-v-counts
 * ranks: 4
 * seconds: 8
 * fails by: error
 * fails on: debian-openmpi
 * healthy on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "collective.h"

enum { RANKS = 2, BLOCK = 4 };

/* Each rank's own block holds 100 * its rank in its group + i. */
static void judge(int *got, int first_rank, int blocks, const char *call)
{
    for (int i = 0; i < blocks * BLOCK; i++) {
        compare(got[i], 100 * (first_rank + i / BLOCK) + i % BLOCK, "%s, element %d", call, i);
        got[i] = -1;
    }
}

int main(int argc, char **argv)
{
    static const int counts[] = {BLOCK, BLOCK}, displacements[] = {0, BLOCK};
    int all[RANKS * BLOCK], got[RANKS * BLOCK] = {0};
    begin(&argc, &argv);
    MPI_Comm inter = even_and_odd();
    MPI_Datatype pair = vector_of(2, 1, 1, MPI_INT);
    const int rank = world_rank / 2, count = rank ? BLOCK : BLOCK / 2;
    const int root = world_rank % 2 ? 0 : rank ? MPI_PROC_NULL : MPI_ROOT;
    MPI_Datatype type = rank ? MPI_INT : pair;
    for (int i = 0; i < RANKS * BLOCK; i++)
        all[i] = 100 * (i / BLOCK) + i % BLOCK;
    const int *const mine = &all[displacements[rank]];

    watch_for_hang();
    MPI_Gatherv(mine, count, type, got, counts, displacements, MPI_INT, root, inter);
    judge(got, 0, root == MPI_ROOT ? RANKS : 0, "MPI_Gatherv");
    MPI_Allgatherv(mine, count, type, got, counts, displacements, MPI_INT, inter);
    judge(got, 0, RANKS, "MPI_Allgatherv");
    MPI_Scatterv(all, counts, displacements, MPI_INT, got, count, type, root, inter);
    judge(got, rank, root == 0, "MPI_Scatterv");

    MPI_Type_free(&pair);
    MPI_Comm_free(&inter);
    return finish();
}
