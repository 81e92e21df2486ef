/* Sum one long in every three, at each root and at all ranks. The operation also counts its calls
 * in a gap of the receive buffer. Right: the sums, that count, and no other change to a gap.
 *
 * fix: reduce-gaps
 * ranks: 3
 * bare rank: 1
 * tries: 1
 * fails by: wrong-result
 * fails on: intel-2021.17.0
 * healthy on: debian-openmpi
 * also fails on: intel-2021.13.1
 * also healthy on: mpich-5.0.2 mvapich-4.1
 */
#include "expect.h"

enum { MOST = 3000, STEP = 3, GAP = -7, ALL = -1 };
static long mine[MOST][STEP], result[MOST][STEP], calls;
static MPI_Datatype type;
static MPI_Op op;
static int rank, size;

static void add(void *in, void *inout, int *count, MPI_Datatype *given)
{
    (void)given;
    for (long i = 0; i < *count; i++)
        ((long *)inout)[STEP * i] += ((long *)in)[STEP * i];
    result[0][2] = ++calls;
}

static void sum(int count, int root, int in_place)
{
    const int gets = root == ALL || root == rank;
    for (int i = 0; i < count; i++) {
        mine[i][0] = result[i][0] = i;
        mine[i][1] = mine[i][2] = 100 + rank;
        result[i][1] = result[i][2] = GAP;
    }
    calls = GAP;
    const void *sent = in_place && gets ? MPI_IN_PLACE : mine;
    if (root == ALL)
        MPI_Allreduce(sent, result, count, type, op, MPI_COMM_WORLD);
    else
        MPI_Reduce(sent, result, count, type, op, root, MPI_COMM_WORLD);
    /* The bare rank of the test gets no repair of its own buffer. */
    for (int i = 0; i < count && gets && !failures; i++) {
        expect("sum", result[i][0], (long)size * i);
        if (rank == 1)
            continue;
        expect(in_place ? "gap, in place" : "gap", result[i][1], GAP);
        expect(in_place ? "written gap, in place" : "written gap", result[i][2], i ? GAP : calls);
    }
}

int main(int argc, char **argv)
{
    const int counts[] = {2, 10, 100, 700, MOST};
    rank = start(&argc, &argv);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Op_create(add, 1, &op);
    type = resized(vector_of(1, 1, 1, MPI_LONG), sizeof *mine);
    for (int in_place = 1; in_place >= 0; in_place--)
        for (int root = ALL; root < size; root++)
            for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
                sum(counts[i], root, in_place);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
    return finish();
}
