/* A broadcast in each form, and on an intercommunicator, of 3, 3000 and 300000 ints, which each
 * rank describes in another way. Right: every rank gets every int. The environment selects the
 * algorithm that is the default for 1 MiB on 16 ranks, and the chain for requests.
 *
 * fix: bcast-mixed-types
 * ranks: 4
 * environment: OMPI_MCA_coll_tuned_use_dynamic_rules=1 OMPI_MCA_coll_tuned_bcast_algorithm=8
 * environment: OMPI_MCA_coll_libnbc_ibcast_algorithm=3
 * fails by: wrong-result hang crash
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.5 openmpi-5.0.11
 * also refused on: debian-mpich
 */
#include "layouts.h"

static void broadcast(MPI_Comm comm, int form, enum layout layout, int length, int root)
{
    const int sends = comm == MPI_COMM_WORLD ? world_rank == root : root == MPI_ROOT;
    struct ints data = ints_make(layout, length, 1);
    for (int i = 0; i < length && sends; i++)
        *ints_at(&data, i) = i;
    watch_for_hang();
    IN_FORM(form, Bcast, Ibcast, data.memory, data.count, data.type, root, comm);
    for (int i = 0; i < length && root != MPI_PROC_NULL; i++)
        compare(ints_take(&data, i), i, "%d ints, %s", length, layout_names[layout]);
    ints_expect_clean(&data);
    ints_free(&data);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    static const int lengths[] = {300000, 3000, 3};
    MPI_Comm inter = even_and_odd();
    const int inter_root = world_rank % 2 ? 0 : world_rank ? MPI_PROC_NULL : MPI_ROOT;
    for (int i = 0; i < 3; i++)
        for (int turn = 0; turn < LAYOUTS; turn++) {
            const enum layout layout = (turn + world_rank) % LAYOUTS;
            for (int form = 0; form < FORMS; form++)
                broadcast(MPI_COMM_WORLD, form, layout, lengths[i], 2 * turn % world_size);
            broadcast(inter, BLOCKING, layout, lengths[i], inter_root);
        }
    MPI_Comm_free(&inter);
    return finish();
}
