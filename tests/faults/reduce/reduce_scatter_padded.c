/* Reduce-scatters in each form, also in place, of ints with a gap after each. The operation strings
 * digits together, and so does not commute. Right: each rank gets its block, in the order of the
 * ranks.
 *
 * fix: reduce-scatter-padded
 * ranks: 2
 * fails by: wrong-result crash
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also refused on: debian-openmpi
 */
#include "layouts.h"

enum { RANKS = 2, SHARE = 3 };

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void append(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < 2 * *count; i += 2)
        ((int *)inout)[i] += 10 * ((const int *)in)[i];
}

static void reduce(int form, int in_place, int has_counts, MPI_Op op)
{
    static const int counts[RANKS] = {SHARE, SHARE};
    struct ints out = ints_make(SPACED, SHARE, RANKS), in = ints_make(SPACED, SHARE, RANKS);
    for (int i = 0; i < RANKS * SHARE; i++)
        *ints_at(in_place ? &in : &out, i) = i + world_rank;
    const void *from = in_place ? MPI_IN_PLACE : out.memory;
    if (has_counts)
        IN_FORM(form, Reduce_scatter, Ireduce_scatter, from, in.memory, counts, in.type, op,
                MPI_COMM_WORLD);
    else
        IN_FORM(form, Reduce_scatter_block, Ireduce_scatter_block, from, in.memory, SHARE, in.type,
                op, MPI_COMM_WORLD);
    for (int i = 0; i < SHARE; i++)
        compare(ints_take(&in, i), 11 * (SHARE * world_rank + i) + 1, "%s, int %d",
                form_names[form], i);
    for (int i = SHARE; i < RANKS * SHARE && in_place; i++)
        ints_take(&in, i);
    ints_expect_clean(&in);
    ints_free(&in);
    ints_free(&out);
}

static void reduce_alone(int form, MPI_Op op)
{
    enum { MANY = 50000 };
    struct ints out = ints_make(SPACED, MANY, 1), in = ints_make(SPACED, MANY, 1),
                other = ints_make(SPACED, MANY, 1);
    MPI_Request beside;
    *ints_at(&out, MANY - 1) = 7;
    MPI_Ireduce_scatter_block(out.memory, other.memory, MANY, in.type, op, MPI_COMM_SELF, &beside);
    IN_FORM(form, Reduce_scatter_block, Ireduce_scatter_block, out.memory, in.memory, MANY, in.type,
            op, MPI_COMM_SELF);
    MPI_Wait(&beside, MPI_STATUS_IGNORE);
    compare(*ints_at(&in, MANY - 1), 7, "%s, the last int on one rank", form_names[form]);
    compare(*ints_at(&other, MANY - 1), 7, "the same of the call beside it");
    ints_free(&other);
    ints_free(&in);
    ints_free(&out);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    for (int form = 0; form < FORMS; form++)
        for (int way = 0; way < 4; way++)
            reduce(form, way % 2, way / 2, op);
    for (int form = 0; form < FORMS; form++)
        reduce_alone(form, op);
    MPI_Op_free(&op);
    return finish();
}
