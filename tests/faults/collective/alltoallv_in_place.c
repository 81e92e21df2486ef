/* MPI_Alltoallv in place, in each form, where only rank 1's own block is as large as the others.
 * Right: each block is replaced by the one that its rank held for this one.
 *
 * fix: alltoallv-in-place
 * ranks: 3
 * bare rank: 1
 * seconds: 8
 * fails by: wrong-result
 * fails on: openmpi-4.1.2
 * healthy on: debian-openmpi
 * also healthy on: openmpi-5.0.11
 * also refused on: openmpi-4.1.1 debian-mpich
 */
#include "collective.h"

enum { RANKS = 3, BLOCK = 500 };

int main(int argc, char **argv)
{
    static int blocks[RANKS][BLOCK];
    int counts[RANKS], displacements[RANKS];
    begin(&argc, &argv);
    for (int peer = 0; peer < RANKS; peer++) {
        counts[peer] = peer == world_rank && peer != 1 ? 1 : BLOCK;
        displacements[peer] = peer * BLOCK;
    }
    for (int form = 0; form < FORMS; form++) {
        for (int i = 0; i < RANKS * BLOCK; i++)
            blocks[i / BLOCK][i % BLOCK] = 10000 * world_rank + i;
        watch_for_hang();
        IN_FORM(form, Alltoallv, Ialltoallv, MPI_IN_PLACE, NULL, NULL, MPI_DATATYPE_NULL, blocks,
                counts, displacements, MPI_INT, MPI_COMM_WORLD);
        for (int peer = 0; peer < RANKS; peer++)
            for (int i = 0; i < BLOCK; i++)
                compare(blocks[peer][i], 10000 * peer + world_rank * BLOCK + i,
                        "%s, element %d from rank %d", form_names[form], i, peer);
    }
    return finish();
}
