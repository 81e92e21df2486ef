/* A reduction that strings digits together, in each form at each root and to all. The environment
 * selects the chain and the ring. Right: the digits are in the order of the ranks.
 *
 * fix: nbc-chosen-order
 * ranks: 3
 * environment: OMPI_MCA_coll_libnbc_ireduce_algorithm=1 OMPI_MCA_coll_libnbc_iallreduce_algorithm=1
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-5.0.11
 * also idle on: openmpi-4.0.5
 */
#include "collective.h"

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void append(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    int scale = 1;
    if (*count == 0)
        return;
    while (scale <= *(int *)inout)
        scale *= 10;
    *(int *)inout += scale * *(const int *)in;
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Op op;
    MPI_Op_create(append, 0, &op);
    for (int form = 0; form < FORMS; form++)
        for (int root = 0; root < world_size; root++) {
            int digit = world_rank + 1, digits = 0;
            IN_FORM(form, Reduce, Ireduce, &digit, &digits, 1, MPI_INT, op, root, MPI_COMM_WORLD);
            if (world_rank == root)
                compare(digits, 123, "the %s result", form_names[form]);
            IN_FORM(form, Allreduce, Iallreduce, &digit, &digits, 1, MPI_INT, op, MPI_COMM_WORLD);
            compare(digits, 123, "the %s result for all", form_names[form]);
        }
    MPI_Op_free(&op);
    return finish();
}
