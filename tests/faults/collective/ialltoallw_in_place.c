/* MPI_Alltoallw in each form, in place and not, with datatypes of different sizes. The last rank
 * has no higher one, so it may lack the preload. Right: each block comes from its rank.
 * The parameter sends the blocking call through the faulty schedule too.
 *
 * fix: ialltoallw-in-place
 * ranks: 3
 * bare rank: 2
 * environment: MPIR_CVAR_ALLTOALLW_INTRA_ALGORITHM=nb
 * seconds: 8
 * fails by: wrong-result
 * fails on: debian-mpich
 * healthy on: mpich-4.1.1
 * also fails on: mpich-3.4.3 mpich-4.0.3 intel-2021.17.0
 * also healthy on: abi-mpich-5.0.2
 */
#include "collective.h"

enum { RANKS = 3, BLOCK = 4 };

static void check(enum form form, int in_place, const MPI_Datatype *types, const int *counts)
{
    int sent[RANKS * BLOCK], got[RANKS * BLOCK], offsets[RANKS];
    for (int i = 0; i < RANKS * BLOCK; i++) {
        sent[i] = 100 * world_rank + i;
        got[i] = in_place ? sent[i] : -1;
        offsets[i / BLOCK] = i / BLOCK * BLOCK * (int)sizeof(int);
    }
    watch_for_hang();
    IN_FORM(form, Alltoallw, Ialltoallw, in_place ? MPI_IN_PLACE : sent, counts, offsets, types,
            got, counts, offsets, types, MPI_COMM_WORLD);
    for (int i = 0; i < RANKS * BLOCK; i++)
        compare(got[i], 100 * (i / BLOCK) + world_rank * BLOCK + i % BLOCK, "%s, element %d",
                form_names[form], i);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype pair = vector_of(2, 1, 1, MPI_INT);
    for (int form = 0; form < FORMS; form++)
        for (int in_place = 0; in_place < 2; in_place++)
            check(form, in_place, (MPI_Datatype[]){MPI_INT, pair, MPI_INT},
                  (int[]){BLOCK, BLOCK / 2, BLOCK});
    MPI_Type_free(&pair);
    return finish();
}
