/* MPI_Status_set_elements with a vector, a struct and a distributed array of structs, for whole and
 * partial items. Right: MPI_Get_elements gives the number back, and MPI_Get_count the whole items.
 *
 * fix: status-set-elements
 * ranks: 1
 * fails by: wrong-result crash error
 * fails on: debian-mpich
 * healthy on: debian-openmpi
 * also fails on: mpich-3.4.3 mpich-4.3.2 mpich-5.0.1 mpich-5.0.2 intel-2021.17.0 mvapich-4.1
 */
#include "expect.h"

static void set_and_get(MPI_Datatype type, int per_item)
{
    for (int elements = 0; elements <= 3 * per_item; elements++) {
        MPI_Status status = {0};
        int got = -1;
        if (elements % 2)
            MPI_Status_set_elements(&status, type, elements);
        else
            MPI_Status_set_elements_x(&status, type, elements);
        MPI_Get_elements(&status, type, &got);
        expect("the elements", got, elements);
        MPI_Get_count(&status, type, &got);
        expect("the count", got, elements % per_item ? MPI_UNDEFINED : elements / per_item);
    }
    MPI_Type_free(&type);
}

int main(int argc, char **argv)
{
    start(&argc, &argv);
    set_and_get(vector_of(2, 3, 5, MPI_INT), 6);
    MPI_Datatype record = struct_of(MPI_SHORT, MPI_DOUBLE, 8), part;
    MPI_Type_create_darray(2, 1, 1, (int[]){6}, (int[]){MPI_DISTRIBUTE_CYCLIC}, (int[]){1},
                           (int[]){2}, MPI_ORDER_C, record, &part);
    set_and_get(committed(part), 6);
    set_and_get(record, 2);
    return finish();
}
