/* Items of size 0 are packed and unpacked between two ints, as by a rank with an empty halo. Right:
 * they take no room.
 *
 * fix: unpack-empty-type
 * ranks: 1
 * fails by: crash
 * fails on: debian-mpich
 * also healthy on: mpich-3.4.3 mpich-4.0.3 mpich-4.1.1 debian-openmpi
 */
#include "expect.h"

int main(int argc, char **argv)
{
    start(&argc, &argv);
    int values[] = {7, 8}, got[2] = {0}, packed[4], written = 0, read = 0;
    MPI_Datatype empty[2] = {vector_of(0, 1, 1, MPI_INT)};
    MPI_Type_dup(empty[0], &empty[1]);
    for (int i = 0; i < 2; i++) {
        MPI_Pack(values, 1 + i, empty[i], packed, sizeof packed, &written, MPI_COMM_WORLD);
        MPI_Pack(&values[i], 1, MPI_INT, packed, sizeof packed, &written, MPI_COMM_WORLD);
    }
    for (int i = 0; i < 2; i++) {
        MPI_Unpack(packed, written, &read, got, 1 + i, empty[i], MPI_COMM_WORLD);
        MPI_Unpack(packed, written, &read, &got[i], 1, MPI_INT, MPI_COMM_WORLD);
        expect("an int", got[i], values[i]);
        MPI_Type_free(&empty[i]);
    }
    expect("the bytes packed", written, sizeof values);
    expect("the bytes unpacked", read, sizeof values);
    return finish();
}
