/* MPI_Allgatherv where each rank describes its 100 ints in another way, and where a rank without
 * data names another type. Right: every rank gets every block.
 *
 * fix: allgatherv-mixed-types
 * ranks: 4
 * seconds: 8
 * fails by: wrong-result hang crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.5 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "layouts.h"

enum { INTS = 100, MOST_RANKS = 64 };

static void gather(enum layout from, enum layout to, int idle_rank)
{
    struct ints mine = ints_make(from, INTS, 1), all = ints_make(to, INTS, world_size);
    int counts[MOST_RANKS], starts[MOST_RANKS];
    for (int i = 0; i < INTS; i++)
        *ints_at(&mine, i) = INTS * world_rank + i;
    for (int rank = 0; rank < world_size; rank++) {
        counts[rank] = rank == idle_rank ? 0 : all.count;
        starts[rank] = rank * all.count;
    }
    const int idles = world_rank == idle_rank;
    watch_for_hang();
    MPI_Allgatherv(mine.memory, idles ? 0 : mine.count, idles ? MPI_CHAR : mine.type, all.memory,
                   counts, starts, all.type, MPI_COMM_WORLD);
    for (int i = 0; i < INTS * world_size; i++)
        if (i / INTS != idle_rank)
            compare(ints_take(&all, i), i, "%s to %s", layout_names[from], layout_names[to]);
    ints_expect_clean(&all);
    ints_free(&all);
    ints_free(&mine);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    for (int from = 0; from < LAYOUTS; from++)
        for (int to = 0; to < LAYOUTS; to++)
            gather((from + world_rank) % LAYOUTS, to * world_rank % LAYOUTS, -1);
    gather(PLAIN, PLAIN, 1);
    return finish();
}
