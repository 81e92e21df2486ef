/* Gathers and scatters of 1500 ints for each rank on an intercommunicator, in each form. One side
 * counts ints, and the other whole blocks. Right: each block arrives.
 *
 * fix: intercomm-mixed-types
 * ranks: 4
 * fails by: hang wrong-result crash
 * fails on: debian-mpich
 * also fails on: mpich-5.0.2 mvapich-4.1
 * also refused on: debian-openmpi
 */
#include "layouts.h"

enum { INTS = 1500, MEMBERS = 2 };

/* The root is the first of the even ranks. */
static void exchange(MPI_Comm inter, int form, int gathers, enum layout layout)
{
    const int is_member = world_rank % 2, blocks = is_member ? 1 : world_rank ? 0 : MEMBERS;
    const int root = is_member ? 0 : world_rank ? MPI_PROC_NULL : MPI_ROOT;
    const int first = is_member ? world_rank / 2 * INTS : 0;
    struct ints data = ints_make(layout, INTS, blocks);
    for (int i = 0; i < blocks * INTS && is_member == gathers; i++)
        *ints_at(&data, i) = first + i;
    void *const own = is_member ? data.memory : NULL, *const all = is_member ? NULL : data.memory;
    watch_for_hang();
    if (gathers)
        IN_FORM(form, Gather, Igather, own, data.count, data.type, all, data.count, data.type, root,
                inter);
    else
        IN_FORM(form, Scatter, Iscatter, all, data.count, data.type, own, data.count, data.type,
                root, inter);
    for (int i = 0; i < blocks * INTS; i++)
        compare(ints_take(&data, i), first + i, "%s, int %d", form_names[form], i);
    ints_expect_clean(&data);
    ints_free(&data);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    print_errors();
    MPI_Comm inter = even_and_odd();
    for (int form = 0; form < FORMS; form++)
        for (int way = 0; way < 4; way++)
            exchange(inter, form, way % 2, (world_rank + way / 2) % 2 ? WHOLE : PLAIN);
    MPI_Comm_free(&inter);
    return finish();
}
