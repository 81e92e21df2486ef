/* Two ranks swap 60 kB of structs with MPI_Sendrecv_replace, on MPI_COMM_WORLD and on an
 * intercommunicator. Then they swap pairs, and spaced complex numbers of 32 bytes.
 * Right: each has the other's.
 *
 * fix: sendrecv-replace-split
 * ranks: 2
 * fails by: error crash
 * fails on: mpich-5.0.2
 * also fails on: mpich-4.1.1 mpich-4.3.2 mvapich-4.1
 * also healthy on: mpich-4.0.3
 * also refused on: debian-openmpi
 */
#include "long_records.h"

#include <complex.h>

static void swap_predefined(MPI_Comm inter)
{
    static struct {
        double value;
        int index;
    } pairs[RECORDS];
    static long double complex numbers[RECORDS][2];
    MPI_Datatype spaced = resized(vector_of(1, 1, 1, MPI_C_LONG_DOUBLE_COMPLEX), sizeof *numbers);
    for (int i = 0; i < RECORDS; i++) {
        pairs[i].index = 2 * i + world_rank;
        numbers[i][0] = (2 * i + world_rank) * I;
    }
    MPI_Sendrecv_replace(pairs, RECORDS, MPI_DOUBLE_INT, 0, 0, 0, 0, inter, MPI_STATUS_IGNORE);
    MPI_Sendrecv_replace(numbers, RECORDS, spaced, 0, 0, 0, 0, inter, MPI_STATUS_IGNORE);
    for (int i = 0; i < RECORDS; i++) {
        compare(pairs[i].index, 2 * i + 1 - world_rank, "pair %d", i);
        compare((long)cimagl(numbers[i][0]), 2 * i + 1 - world_rank, "complex number %d", i);
    }
    MPI_Type_free(&spaced);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const int other = 1 - world_rank;
    MPI_Datatype type = record_type();
    MPI_Comm inter = to_the_other_rank();

    fill_records();
    MPI_Sendrecv_replace(records, RECORDS, type, other, 0, other, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);
    check_records(other);
    MPI_Sendrecv_replace(records, RECORDS, type, 0, 0, 0, 0, inter, MPI_STATUS_IGNORE);
    check_records(world_rank);
    swap_predefined(inter);

    MPI_Comm_free(&inter);
    MPI_Type_free(&type);
    return finish();
}
