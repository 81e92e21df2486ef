/* MPI_Reduce with MPI_IN_PLACE at the last rank, for datatypes with padding, gaps, a negative lower
 * bound and absolute addresses, for an operation that does not commute, and for MPI_Reduce_c.
 * Right: the root's data holds the result, and its gaps keep their bytes.
 *
 * fix: reduce-in-place
 * ranks: 3
 * bare rank: 1
 * environment: MPIMEND_FIX_REDUCE_LONE_ROOT=off
 * fails by: crash
 * fails on: debian-mpich
 * healthy on: mpich-4.1.2
 * also fails on: mpich-4.1.1
 * also healthy on: debian-openmpi abi-mpich-5.0.2
 */
#include <mpi.h>
#include <stdio.h>

enum { BLOCKS = 700, STRIDE = 3, CELLS = BLOCKS * STRIDE, GAP = -7 };

static int rank, size, root, wrong;
static long cells[CELLS];

/* Every type here has one long in every STRIDE, from its true lower bound on. */
static void add_strided(void *in, void *inout, int *count, MPI_Datatype *type)
{
    MPI_Aint first, extent;
    int bytes;
    MPI_Type_get_true_extent(*type, &first, &extent);
    MPI_Type_size(*type, &bytes);
    const long *from = (const long *)((MPI_Aint)in + first);
    long *to = (long *)((MPI_Aint)inout + first);
    for (int i = 0; i < *count * bytes / (int)sizeof(long); i++)
        to[i * STRIDE] += from[i * STRIDE];
}

static void keep_the_left(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((long *)inout)[i] = ((long *)in)[i];
}

static void reduce(void *buffer, int count, MPI_Datatype type, MPI_Op op)
{
    MPI_Comm fresh; /* MPICH 4.1.1 fails only on a communicator's first collective */
    MPI_Comm_dup(MPI_COMM_WORLD, &fresh);
    const void *mine = rank == root ? MPI_IN_PLACE : buffer;
    void *result = rank == root ? buffer : NULL;
#if MPI_VERSION >= 4
    if (count > 1)
        MPI_Reduce_c(mine, result, count, type, op, root, fresh);
    else
#endif
        MPI_Reduce(mine, result, count, type, op, root, fresh);
    MPI_Comm_free(&fresh);
}

static void expect(const char *what, int index, long got, long wanted)
{
    if (rank == root && got != wanted && !wrong++)
        printf("FAIL %s, cell %d: got %ld, wanted %ld\n", what, index, got, wanted);
}

static void strided(const char *what, void *buffer, int count, MPI_Datatype type)
{
    MPI_Op op;
    MPI_Op_create(add_strided, 1, &op);
    MPI_Type_commit(&type);
    for (int i = 0; i < CELLS; i++)
        cells[i] = i % STRIDE ? GAP * (rank + 1) : i + rank;
    reduce(buffer, count, type, op);
    for (int i = 0; i < CELLS; i++)
        expect(what, i, cells[i], i % STRIDE ? GAP * size : (long)i * size + size * root / 2);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
}

static void with_gaps(void)
{
    MPI_Datatype vector, type;
    MPI_Aint place = -(MPI_Aint)(sizeof cells / 2);
    const int one = 1;
    MPI_Type_vector(BLOCKS, 1, STRIDE, MPI_LONG, &vector);
    MPI_Type_create_resized(MPI_LONG, 0, STRIDE * sizeof(long), &type);
    strided("padding", cells, BLOCKS, type);
    MPI_Type_create_hindexed(1, &one, &place, vector, &type);
    strided("a negative lower bound", cells + CELLS / 2, 1, type);
    MPI_Get_address(cells, &place);
    MPI_Type_create_hindexed(1, &one, &place, vector, &type);
    strided("MPI_BOTTOM", MPI_BOTTOM, 1, type);
    strided("gaps", cells, 1, vector);
}

static void pairs(void)
{
    static struct {
        double value;
        int place;
    } pair[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        pair[i].value = i % size == rank;
        pair[i].place = rank;
    }
    reduce(pair, BLOCKS, MPI_DOUBLE_INT, MPI_MAXLOC);
    for (int i = 0; i < BLOCKS; i++)
        expect("MPI_MAXLOC", i, pair[i].place, i % size);
}

static void in_order(void)
{
    MPI_Op op;
    MPI_Op_create(keep_the_left, 0, &op);
    for (int i = 0; i < CELLS; i++)
        cells[i] = i + 1000000 * rank;
    reduce(cells, CELLS, MPI_LONG, op);
    for (int i = 0; i < CELLS; i++)
        expect("an operation that does not commute", i, cells[i], i);
    MPI_Op_free(&op);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    root = size - 1;
    with_gaps();
    pairs();
    in_order();
    if (rank == root && !wrong)
        puts("PASS");
    MPI_Finalize();
    return wrong != 0;
}
