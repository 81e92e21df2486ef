/* Ten reductions of items whose two ints lie 64 KiB apart, with the program's own operation, and a
 * plain reduction between them. Right: the sums are right each time.
 *
 * fix: reduce-large-type
 * ranks: 2
 * fails by: wrong-result crash hang
 * fails on: mpich-4.1.2
 * also fails on: mpich-4.1.1
 * also healthy on: mpich-4.2.3
 */
#include "collective.h"

enum { APART = 16384, ITEMS = 2, INTS = ITEMS * (APART + 1) };

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count * (APART + 1); i += i % (APART + 1) ? 1 : APART)
        ((int *)inout)[i] += ((const int *)in)[i];
}

static void reduce(int to_all, int round, MPI_Datatype ends, MPI_Op op)
{
    static int mine[INTS], sums[INTS];
    const int count = 1 + round % ITEMS;
    for (int i = 0; i < INTS; i++)
        mine[i] = round + i;
    watch_for_hang();
    if (to_all)
        MPI_Allreduce(mine, sums, count, ends, op, MPI_COMM_WORLD);
    else
        MPI_Reduce(mine, sums, count, ends, op, 0, MPI_COMM_WORLD);
    if (to_all || world_rank == 0)
        for (int i = 0; i < count * (APART + 1); i += i % (APART + 1) ? 1 : APART)
            compare(sums[i], (long long)world_size * (round + i), "round %d, int %d", round, i);
}

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    MPI_Datatype ends = vector_of(2, 1, APART, MPI_INT);
    MPI_Op op;
    MPI_Op_create(add, 1, &op);
    for (int round = 0; round < 10; round++) {
        int sum = 0;
        reduce(0, round, ends, op);
        reduce(1, round, ends, op);
        MPI_Allreduce(&round, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
        compare(sum, (long long)world_size * round, "the plain sum");
    }
    MPI_Op_free(&op);
    MPI_Type_free(&ends);
    return finish();
}
