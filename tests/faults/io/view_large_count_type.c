/* Datatypes of the large-count constructors as a file's view and as a buffer's type, alone and
 * within a plain one. Right: the bytes land where MPI_Unpack puts them.
 *
 * fix: view-large-count-type
 * ranks: 1
 * fails by: error
 * fails on: debian-mpich
 * also fails on: mpich-4.0.3
 * also healthy on: mpich-4.1.1
 */
#include "typed_file.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype type, outer;
    MPI_Type_create_subarray_c(2, (MPI_Count[]){3, 4}, (MPI_Count[]){3, 1}, (MPI_Count[]){0, 2},
                               MPI_ORDER_C, MPI_INT, &type);
    check_in_file(type, 0);
    MPI_Type_contiguous_c(5, MPI_INT, &type);
    check_in_file(type, 1);
    MPI_Type_create_struct_c(2, (MPI_Count[]){1, 2}, (MPI_Count[]){4, 16},
                             (MPI_Datatype[]){MPI_SHORT, MPI_DOUBLE}, &type);
    MPI_Type_vector(2, 1, 2, type, &outer);
    check_in_file(type, 2);
    check_in_file(outer, 3);
    return finish();
}
