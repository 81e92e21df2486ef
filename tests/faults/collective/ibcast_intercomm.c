/* A broadcast on an intercommunicator, in each form, from each rank in turn. Right: the other group
 * gets the root's ints, and the root's own group is left alone. A group may have one rank.
 *
 * fix: ibcast-intercomm
 * ranks: 4
 * fails by: wrong-result
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also healthy on: debian-openmpi
 */
#include "layouts.h"

enum { INTS = 5 };

/* The ranks below `split` are one group. */
static void broadcast(MPI_Comm inter, int split, int form, int sender)
{
    const int receives = (world_rank < split) != (sender < split), sends = world_rank == sender;
    const int root = receives ? sender - (sender < split ? 0 : split)
                     : sends  ? MPI_ROOT
                              : MPI_PROC_NULL;
    struct ints data = ints_make((world_rank + form + sender) % LAYOUTS, INTS, 1);
    for (int i = 0; i < INTS && sends; i++)
        *ints_at(&data, i) = 100 * sender + i;
    IN_FORM(form, Bcast, Ibcast, data.memory, data.count, data.type, root, inter);
    for (int i = 0; i < INTS && (receives || sends); i++)
        compare(ints_take(&data, i), 100 * sender + i, "%s from %d", form_names[form], sender);
    ints_expect_clean(&data);
    ints_free(&data);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int split = 2; split < world_size; split++) {
        MPI_Comm side, inter;
        MPI_Comm_split(MPI_COMM_WORLD, world_rank < split, 0, &side);
        MPI_Intercomm_create(side, 0, MPI_COMM_WORLD, world_rank < split ? split : 0, 0, &inter);
        for (int form = 0; form < FORMS; form++)
            for (int sender = 0; sender < world_size; sender++)
                broadcast(inter, split, form, sender);
        MPI_Comm_free(&inter);
        MPI_Comm_free(&side);
    }
    return finish();
}
