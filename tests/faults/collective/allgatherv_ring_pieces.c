/* A long MPI_Allgatherv in each form, in place and not. The blocks differ in length, and the ranks
 * in the layout of their ints. Right: every rank has every block.
 *
 * fix: allgatherv-ring-pieces
 * ranks: 3
 * fails by: wrong-result error hang
 * fails on: mpich-5.0.2
 * also fails on: debian-mpich mvapich-4.0 mvapich-4.1
 */
#include "layouts.h"

enum { RANKS = 3, GRAIN = 3000, GRAINS = 60 };

static void gather(int form, enum layout layout, int is_in_place)
{
    static const int grains[RANKS] = {50, 1, 8}, places[RANKS] = {10, 0, 2};
    struct ints all = ints_make(layout, GRAIN, GRAINS), own = ints_make(PLAIN, GRAIN, GRAINS);
    int counts[RANKS], starts[RANKS];
    for (int rank = 0; rank < RANKS; rank++) {
        counts[rank] = grains[rank] * all.count;
        starts[rank] = places[rank] * all.count;
    }
    for (int i = 0; i < grains[world_rank] * GRAIN; i++)
        *(is_in_place ? ints_at(&all, places[world_rank] * GRAIN + i) : ints_at(&own, i)) =
            RANKS * i + world_rank;
    watch_for_hang();
    IN_FORM(form, Allgatherv, Iallgatherv, is_in_place ? MPI_IN_PLACE : own.memory,
            grains[world_rank] * GRAIN, MPI_INT, all.memory, counts, starts, all.type,
            MPI_COMM_WORLD);
    for (int rank = 0; rank < RANKS; rank++)
        for (int i = 0; i < grains[rank] * GRAIN; i++)
            compare(ints_take(&all, places[rank] * GRAIN + i), RANKS * i + rank, "%s, %s",
                    form_names[form], layout_names[layout]);
    ints_expect_clean(&all);
    ints_free(&all);
    ints_free(&own);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    for (int form = 0; form < FORMS; form++)
        for (int round = 0; round < LAYOUTS; round++)
            gather(form, (world_rank + round) % LAYOUTS, round % 2);
    return finish();
}
