/* Sums by a user's operation, of a datatype whose data lies far above or below its address, in
 * each form and at each size that picks another algorithm. Right: the sums, and untouched gaps.
 *
 * fix: reduce-lower-bound
 * ranks: 4
 * bare rank: 3
 * seconds: 20
 * fails by: crash
 * fails on: debian-openmpi
 * refused on: mpich-3.4.3
 * also fails on: openmpi-4.0.5 openmpi-4.1.6 openmpi-5.0.11
 */
#include "lower_bound.h"

static void sum_and_free_at_once(MPI_Comm comm)
{
    MPI_Request request;
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    sent[offset] = 1;
    MPI_Ireduce(sent, got, 5, type, op, 0, comm, &request);
    MPI_Datatype handle = type;
    MPI_Type_free(&handle);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (world_rank == 0)
        compare(got[offset], 3, "handles freed at once");
}

int main(int argc, char **argv)
{
    MPI_Comm pair, three;
    begin(&argc, &argv);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank / 2, 0, &pair);
    MPI_Comm_split(MPI_COMM_WORLD, world_rank / 3, 0, &three);
    int *const memory = make_buffers();
    for (long sign = 1; sign >= -1; sign -= 2) {
        offset = sign * FAR;
        make_type();
        if (world_rank < 3)
            sum_every_way(three);
        if (world_rank < 2)
            sum_every_way(pair);
        else /* the end of a chain needs no buffer, and so no repair */
            sum(NONBLOCKING, pair, 0, MOST, 0);
        sum_and_free_at_once(three);
    }
    compare(types_deleted, types_made, "datatypes deleted");
    MPI_Comm_free(&pair);
    MPI_Comm_free(&three);
    free(memory);
    return finish();
}
