/* Calls at the edges of small fixes: a grid that keeps a dimension of size 1, an info with a long
 * value and with no key, a datatype that is empty and one that is nearly so, a vector beside
 * another member, and a reduction of a long item between plain ones.
 *
 * drives: info-dup-twice unpack-empty-type
 * may drive: vector-stride0 reduce-large-type
 * spares: cart-sub-no-dims
 * ranks: 2
 * runs on: mpich-4.3.2 openmpi-4.0.1
 */
#include "collective.h"

#include <string.h>

enum { LONG_ITEM = 4096 };

static void infos(void)
{
    char value[200], got[sizeof value] = "";
    MPI_Info info, copy;
    int keys, found;
    memset(value, 'v', sizeof value - 1);
    value[sizeof value - 1] = '\0';
    MPI_Info_create(&info);
    MPI_Info_dup(info, &copy);
    MPI_Info_get_nkeys(copy, &keys);
    compare(keys, 0, "the keys of an empty copy");
    MPI_Info_free(&copy);
    MPI_Info_set(info, "long", value);
    MPI_Info_dup(info, &copy);
    MPI_Info_get(copy, "long", sizeof got - 1, got, &found);
    compare(strcmp(got, value), 0, "a long value");
    MPI_Info_free(&copy);
    MPI_Info_free(&info);
}

static void datatypes(void)
{
    int source[8] = {0, 1, 2, 3, 4, 5, 6, 7}, packed[4] = {0}, position = 0;
    MPI_Datatype empty = vector_of(0, 1, 1, MPI_INT), spaced = vector_of(2, 1, 2, MPI_INT);
    MPI_Datatype nearly = struct_of(MPI_INT, empty, 0), both = struct_of(spaced, MPI_INT, 12);
    MPI_Pack(source, 3, empty, packed, sizeof packed, &position, MPI_COMM_WORLD);
    MPI_Pack(&source[7], 1, nearly, packed, sizeof packed, &position, MPI_COMM_WORLD);
    MPI_Pack(source, 1, both, packed, sizeof packed, &position, MPI_COMM_WORLD);
    compare(packed[0] * 1000 + packed[1] * 100 + packed[2] * 10 + packed[3], 7023, "the ints");
    MPI_Type_free(&both);
    MPI_Type_free(&nearly);
    MPI_Type_free(&spaced);
    MPI_Type_free(&empty);
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count * LONG_ITEM; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

/* It stops short of the call from which MPICH uses its cells. */
static void reductions(MPI_Comm comm)
{
    static int ints[LONG_ITEM];
    MPI_Datatype item = vector_of(1, LONG_ITEM, LONG_ITEM, MPI_INT);
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    ints[LONG_ITEM - 1] = 1;
    MPI_Allreduce(MPI_IN_PLACE, ints, 1, item, op, comm);
    for (int round = 0; round < 8; round++)
        MPI_Allreduce(MPI_IN_PLACE, ints, LONG_ITEM, MPI_INT, MPI_SUM, comm);
    compare(ints[LONG_ITEM - 1], 512, "the sum");
    MPI_Op_free(&op);
    MPI_Type_free(&item);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Comm grid, row;
    int dimensions;
    MPI_Cart_create(MPI_COMM_WORLD, 2, (int[]){2, 1}, (int[2]){0}, 0, &grid);
    MPI_Cart_sub(grid, (int[]){0, 1}, &row);
    MPI_Cartdim_get(row, &dimensions);
    compare(dimensions, 1, "the dimensions of a row");
    infos();
    datatypes();
    reductions(grid);
    MPI_Comm_free(&row);
    MPI_Comm_free(&grid);
    return finish();
}
