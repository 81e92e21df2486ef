/* A user's operation sums two ints that lie 256 MiB apart, with pages between that cannot be read.
 * Ranks other than the root give no receive buffer.
 *
 * drives: reduce-gaps reduce-huge-item
 * ranks: 2
 * runs on: debian-openmpi debian-mpich mvapich-4.1
 */
#include "expect.h"

#include <sys/mman.h>

enum { FAR = 64 << 20, PAGE = 1 << 16 };

static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (long i = 0; i < *count; i++)
        ((int *)inout)[i * FAR] += ((int *)in)[i * FAR];
}

static int *make_pair(int first, int second)
{
    int *const pair =
        mmap(NULL, FAR * sizeof(int) + PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(pair, PAGE, PROT_READ | PROT_WRITE);
    mprotect(pair + FAR, PAGE, PROT_READ | PROT_WRITE);
    pair[0] = first;
    pair[FAR] = second;
    return pair;
}

int main(int argc, char **argv)
{
    const int rank = start(&argc, &argv);
    int *const mine = make_pair(1, 10), *const sums = make_pair(0, 0);
    MPI_Datatype type = resized(vector_of(1, 1, 1, MPI_INT), FAR * sizeof(int));
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    MPI_Reduce(mine, rank == 1 ? sums : NULL, 2, type, op, 1, MPI_COMM_WORLD);
    expect("the sums at the root", sums[0] + sums[FAR], rank == 1 ? 22 : 0);
    MPI_Allreduce(MPI_IN_PLACE, mine, 2, type, op, MPI_COMM_WORLD);
    expect("the sums in place", mine[0] + mine[FAR], 22);
    MPI_Op_free(&op);
    MPI_Type_free(&type);
    return finish();
}
