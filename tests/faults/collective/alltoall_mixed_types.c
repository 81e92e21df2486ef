/* MPI_Alltoall whose two sides have the same ints in different layouts: plain, with gaps, in
 * reverse, and away from the buffer's start. Right: each int arrives in its slot, and nothing else
 * changes. The environment selects the algorithm that is the default from 16 ranks on. The last
 * rank uses plain ints on both sides.
 *
 * fix: alltoall-mixed-types
 * ranks: 4
 * bare rank: 3
 * environment: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_alltoall_algorithm=3
 * fails by: wrong-result crash
 * fails on: debian-openmpi
 * also fails on: openmpi-3.1 openmpi-4.1.6
 * also healthy on: openmpi-5.0.11
 */
#include "layouts.h"

static void exchange(enum layout from, enum layout to)
{
    struct ints out = ints_make(from, 3, world_size), in = ints_make(to, 3, world_size);
    for (int i = 0; i < 3 * world_size; i++)
        *ints_at(&out, i) = 1000 * world_rank + i;
    MPI_Alltoall(out.memory, out.count, out.type, in.memory, in.count, in.type, MPI_COMM_WORLD);
    for (int i = 0; i < 3 * world_size; i++)
        compare(ints_take(&in, i), 1000 * (i / 3) + 3 * world_rank + i % 3, "%s to %s, int %d",
                layout_names[from], layout_names[to], i);
    ints_expect_clean(&in);
    ints_free(&in);
    ints_free(&out);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const int mixes = world_rank != world_size - 1;
    for (int from = 0; from < LAYOUTS; from++)
        for (int to = 0; to < LAYOUTS; to++)
            exchange(mixes ? from : PLAIN, mixes ? to : PLAIN);
    return finish();
}
