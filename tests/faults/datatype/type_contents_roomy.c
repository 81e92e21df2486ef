/* MPI_Type_get_contents into zeroed arrays that are larger than it needs.
 * Right: the max_* arguments need only be at least the envelope's numbers.
 *
 * fix: type-contents-roomy
 * ranks: 1
 * fails by: crash
 * fails on: debian-openmpi
 * healthy on: debian-mpich
 * also fails on: openmpi-4.0.1 openmpi-5.0.11
 */
#include "expect.h"

enum { ROOM = 8 };

int main(int argc, char **argv)
{
    int integers[ROOM] = {0}, size = 0;
    MPI_Aint addresses[ROOM] = {0};
    MPI_Datatype old[ROOM] = {0}, real;
    start(&argc, &argv);
    MPI_Datatype vector = vector_of(2, 3, 5, MPI_INT), record = struct_of(vector, MPI_CHAR, 64);

    MPI_Type_get_contents(vector, ROOM, ROOM, ROOM, integers, addresses, old);
    expect("the vector's shape", integers[0] * 100 + integers[1] * 10 + integers[2], 235);
    expect("the vector is of MPI_INT", old[0] == MPI_INT, 1);

    MPI_Type_get_contents(record, ROOM, ROOM, ROOM, integers, addresses, old);
    MPI_Type_size(old[0], &size);
    expect("the size of the first member", size, 6 * sizeof(int));
    expect("the place of the second", addresses[1], 64);
    expect("the second is MPI_CHAR", old[1] == MPI_CHAR, 1);
    MPI_Type_free(&old[0]);

    MPI_Type_create_f90_real(6, 30, &real);
    MPI_Type_get_contents(real, ROOM, ROOM, ROOM, integers, addresses, old);
    expect("the precision", integers[0], 6);
    MPI_Type_free(&record);
    MPI_Type_free(&vector);
    return finish();
}
