/* The sums of lower_bound.h, many times on one communicator. Right: the sums, and untouched gaps.
 *
 * fix: shm-reduce-lower-bound
 * ranks: 2
 * seconds: 20
 * fails by: wrong-result crash
 * fails on: mpich-4.3.2
 * healthy on: mpich-3.4.3
 * also fails on: mpich-4.1.2 mpich-5.0.2 abi-mpich-5.0.2 mvapich-4.1
 */
#include "lower_bound.h"

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    int *const memory = make_buffers();
    for (long sign = 1; sign >= -1; sign -= 2) {
        offset = sign * FAR;
        make_type();
        sum_every_way(MPI_COMM_WORLD);
        MPI_Type_free(&type);
    }
    compare(types_deleted, types_made, "datatypes deleted");
    free(memory);
    return finish();
}
