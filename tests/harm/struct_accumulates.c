/* Ints are accumulated into a struct whose members touch. yaksa serves that, and MPICH's own loops,
 * to which unsigned-minmax turns, do not.
 *
 * drives: accumulate-dense-struct
 * spares: unsigned-minmax
 * ranks: 2
 * runs on: debian-mpich
 */
#include "collective.h"

enum { CELLS = 12 };

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int *cells, values[] = {1, 2, 3, 4, 5, 6, 7, 8}, old[8];
    MPI_Datatype two, members, both;
    MPI_Win window;
    MPI_Type_contiguous(2, MPI_INT, &two);
    MPI_Type_create_struct(2, (int[]){1, 2}, (MPI_Aint[]){8, 16}, (MPI_Datatype[]){two, MPI_INT},
                           &members);
    MPI_Type_create_resized(members, 8, 20, &both);
    MPI_Type_commit(&both);
    MPI_Type_free(&members);
    MPI_Win_allocate(CELLS * sizeof(int), 1, MPI_INFO_NULL, MPI_COMM_WORLD, &cells, &window);
    for (int i = 0; i < CELLS; i++)
        cells[i] = 0;
    for (int step = 0; step < world_size; step++) {
        MPI_Win_fence(0, window);
        MPI_Get_accumulate(values, 8, MPI_INT, old, 8, MPI_INT, world_rank ^ step, 0, 2, both,
                           MPI_SUM, window);
    }
    MPI_Win_fence(0, window);
    compare(old[7], 8, "the last old value");
    compare(100 * cells[5] + 10 * cells[6] + cells[10], 816, "two cells and the gap between");
    MPI_Win_free(&window);
    MPI_Type_free(&both);
    MPI_Type_free(&two);
    return finish();
}
