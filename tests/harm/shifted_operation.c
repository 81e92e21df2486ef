/* A user's operation on a type that begins before its buffer's address. The operation compares the
 * datatype handle that it gets, and it is freed while a reduction is under way.
 *
 * drives: reduce-lower-bound shm-reduce-lower-bound
 * ranks: 2
 * runs on: debian-openmpi mpich-5.0.2
 */
#include "collective.h"

static MPI_Datatype before;

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    expect("the operation's datatype", *type == before && *count == 1, 1);
    ((int *)inout)[-1] += ((int *)in)[-1];
}

int main(int argc, char **argv)
{
    int mine[2] = {3, -1}, sums[2] = {0, -2};
    MPI_Op op;
    MPI_Request request;
    begin(&argc, &argv);
    MPI_Type_create_indexed_block(1, 1, (int[]){-1}, MPI_INT, &before);
    MPI_Type_commit(&before);
    MPI_Op_create(add, 1, &op);
    MPI_Allreduce(mine + 1, sums + 1, 1, before, op, MPI_COMM_WORLD);
    MPI_Iallreduce(MPI_IN_PLACE, sums + 1, 1, before, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    compare(sums[0], 12, "the sum");
    compare(sums[1], -2, "the int beside it");
    MPI_Type_free(&before);
    return finish();
}
