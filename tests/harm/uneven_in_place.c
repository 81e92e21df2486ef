/* Short reduce-scatters in place whose first block is empty or small: two in flight with a datatype
 * that is freed at once, and a persistent one that is started twice. The rest of the buffer is
 * spare.
 *
 * drives: reduce-scatter-overlap
 * ranks: 3
 * runs on: debian-mpich mpich-5.0.2
 */
#include "collective.h"

enum { ALL = 9 };

static const int counts[2][3] = {{0, 2, 7}, {1, 8, 0}};
static int numbers[2][ALL];

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void add(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] += ((const int *)in)[i];
}

static void fill(int which, int round)
{
    for (int i = 0; i < ALL; i++)
        numbers[which][i] = round + i;
}

static void check(int which, int round)
{
    int first = 0, count = 0;
    for (int rank = 0; rank < 3 && rank <= world_rank; rank++) {
        first += count;
        count = counts[which][rank];
    }
    for (int i = 0; i < count; i++)
        compare(numbers[which][i], 3L * (round + first + i), "sum %d of call %d", i, which);
}

int main(int argc, char **argv)
{
    MPI_Request requests[2];
    MPI_Op op;
    begin(&argc, &argv);
    MPI_Datatype type = vector_of(1, 1, 1, MPI_INT);
    MPI_Op_create(add, 1, &op);
    for (int i = 0; i < 2; i++) {
        fill(i, 0);
        MPI_Ireduce_scatter(MPI_IN_PLACE, numbers[i], counts[i], type, op, MPI_COMM_WORLD,
                            &requests[i]);
    }
    MPI_Type_free(&type);
    for (int i = 2; i-- > 0;) {
        MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
        check(i, 0);
    }
    MAKE(Reduce_scatter, &requests[0], MPI_IN_PLACE, numbers[0], counts[0], MPI_INT, MPI_SUM,
         MPI_COMM_WORLD);
    for (int round = 1; round <= 2; round++) {
        fill(0, round);
        MPI_Start(&requests[0]);
        MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
        check(0, round);
    }
    MPI_Request_free(&requests[0]);
    MPI_Op_free(&op);
    return finish();
}
