/* MPI_Get_elements for each length of a message, with structs of two basic types of one size and of
 * two sizes, alone and in a vector and a distributed array. Right: it gives the elements that were
 * sent.
 *
 * fix: get-elements-struct
 * ranks: 1
 * fails by: wrong-result crash error
 * fails on: debian-mpich
 * also fails on: mpich-3.4.3 mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 * also healthy on: debian-openmpi
 */
#include "collective.h"

/* An item is of `pairs` ints, each followed by `second` bytes. It takes the type over. */
static void count_each(MPI_Datatype type, int pairs, int second, const char *what)
{
    for (int elements = 0; elements <= 4 * pairs; elements++) {
        MPI_Status status;
        MPI_Count large;
        int count;
        MPI_Status_set_elements(&status, MPI_BYTE, (elements + 1) / 2 * 4 + elements / 2 * second);
        MPI_Get_elements(&status, type, &count);
        MPI_Get_elements_x(&status, type, &large);
        compare(count, elements, "%s with %d bytes", what, second);
        compare(large, elements, "%s with %d bytes, as a large count", what, second);
    }
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    for (int second = 8; second >= 4; second -= 4) {
        MPI_Datatype pair = struct_of(MPI_INT, second == 8 ? MPI_DOUBLE : MPI_FLOAT, 8), part;
        MPI_Datatype vector = vector_of(2, 3, 4, pair);
        count_each(struct_of(vector, pair, 256), 7, second, "a vector in a struct");
        count_each(vector, 6, second, "a vector");
        MPI_Type_create_darray(2, 1, 1, (int[]){6}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){1},
                               (int[]){2}, MPI_ORDER_C, pair, &part);
        count_each(committed(part), 3, second, "a distributed array");
        count_each(pair, 1, second, "a struct");
    }
    return finish();
}
