/* MPI_Ialltoallv and MPI_Ialltoallw in place, and their persistent forms, where one pair of ranks
 * after the other exchanges nothing, and then rank 0 has no data at all. Right: the other blocks
 * are swapped.
 *
 * fix: nbc-in-place-empty
 * ranks: 4
 * fails by: wrong-result hang
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.5 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "collective.h"

enum { RANKS = 4, INTS = 40000 };

static int data[RANKS * INTS];

static int is_empty(int one, int other, int turn)
{
    return turn == RANKS ? one * other == 0 : one * other == 0 && one + other == turn;
}

static void swap(int form, int has_types, int turn)
{
    int counts[RANKS], starts[RANKS];
    MPI_Datatype types[RANKS];
    for (int peer = 0; peer < RANKS; peer++) {
        counts[peer] = is_empty(world_rank, peer, turn) ? 0 : INTS;
        starts[peer] = peer * INTS * (has_types ? (int)sizeof(int) : 1);
        types[peer] = MPI_INT;
    }
    for (int i = 0; i < RANKS * INTS; i++)
        data[i] = 10 * world_rank + i / INTS;
    watch_for_hang();
    if (has_types)
        IN_FORM(form, Alltoallw, Ialltoallw, MPI_IN_PLACE, counts, starts, types, data, counts,
                starts, types, MPI_COMM_WORLD);
    else
        IN_FORM(form, Alltoallv, Ialltoallv, MPI_IN_PLACE, counts, starts, MPI_INT, data, counts,
                starts, MPI_INT, MPI_COMM_WORLD);
    for (int i = 0; i < RANKS * INTS && !failures; i++) {
        const int peer = i / INTS;
        compare(data[i], counts[peer] ? 10 * peer + world_rank : 10 * world_rank + peer,
                "%s, turn %d, block %d", form_names[form], turn, peer);
    }
    if (failures) /* the next call might hang */
        _Exit(1);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int turn = 1; turn <= RANKS; turn++)
        for (int form = NONBLOCKING; form < FORMS; form++) {
            swap(form, 0, turn);
            swap(form, 1, turn);
        }
    return finish();
}
