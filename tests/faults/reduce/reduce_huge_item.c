/* Reductions by the program's own operation, of two ints that lie up to 1 MiB apart. Right: each
 * ends, with the sums.
 *
 * fix: reduce-huge-item
 * ranks: 3
 * tries: 2
 * seconds: 20
 * fails by: hang error crash wrong-result
 * fails on: intel-2021.17.0
 * also fails on: intel-2021.13.0
 */
#include "collective.h"

static long apart; /* in ints */

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (long i = 0; i < *count; i++)
        ((int *)inout)[i * apart] += ((const int *)in)[i * apart];
}

int main(int argc, char **argv)
{
    static const long distances[] = {1 << 18, 1 << 16, 100000};
    static int mine[1 << 19], sums[1 << 19];
    MPI_Op op;
    begin(&argc, &argv);
    MPI_Op_create(add, 1, &op);
    for (int i = 0; i < 3; i++) {
        apart = distances[i];
        MPI_Datatype type = resized(vector_of(1, 1, 1, MPI_INT), apart * (MPI_Aint)sizeof(int));
        mine[0] = 1, mine[apart] = 10;
        watch_for_hang();
        MPI_Allreduce(mine, sums, 2, type, op, MPI_COMM_WORLD);
        compare(sums[0] + sums[apart], 11L * world_size, "the sums, %ld ints apart", apart);
        sums[0] = sums[apart] = 0;
        MPI_Reduce(mine, sums, 2, type, op, 0, MPI_COMM_WORLD);
        compare(sums[0] + sums[apart], world_rank ? 0 : 11 * world_size, "the sums at the root");
        MPI_Type_free(&type);
    }
    MPI_Op_free(&op);
    return finish();
}
