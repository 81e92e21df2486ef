/* Long doubles are added to two items of a struct whose members touch, with a gap before and after
 * it. Each rank adds to itself and to the other. Right: the members gain their values, and the gaps
 * do not.
 *
 * fix: accumulate-dense-struct
 * ranks: 2
 * fails by: crash
 * fails on: debian-mpich
 * also healthy on: mpich-4.1.2
 */
#include "collective.h"

enum { CELLS = 12 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const MPI_Aint cell = sizeof(long double);
    long double *cells, ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
    MPI_Datatype two, members, both;
    MPI_Win window;
    MPI_Type_contiguous(2, MPI_LONG_DOUBLE, &two);
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){cell, 3 * cell},
                           (MPI_Datatype[]){two, MPI_LONG_DOUBLE}, &members);
    MPI_Type_create_resized(members, cell, 5 * cell, &both);
    MPI_Type_commit(&both);
    MPI_Type_free(&members);
    MPI_Win_allocate(CELLS * cell, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
    for (int i = 0; i < CELLS; i++)
        cells[i] = 0;
    MPI_Win_fence(0, window);
    for (int target = 0; target < world_size; target++)
        MPI_Accumulate(ones, 8, MPI_LONG_DOUBLE, target, 0, 2, both, MPI_SUM, window);
    MPI_Type_free(&both);
    MPI_Type_free(&two);
    MPI_Win_fence(0, window);
    for (int i = 0; i < CELLS; i++)
        compare((long long)cells[i], i < 10 && i % 5 ? world_size : 0, "cell %d", i);
    MPI_Win_free(&window);
    return finish();
}
