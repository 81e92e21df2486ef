/* Rank 0 fetches from and updates rank 1's window: with each operation, with strided types and with
 * a long plain buffer. Right: it gets the old values, and the window has the new ones.
 *
 * fix: get-accumulate-result
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * healthy on: openmpi-4.1.6
 * also fails on: openmpi-4.1.1
 */
#include <mpi.h>
#include <stdio.h>

/* LONG_COUNT leaves a short piece after 4 KiB. */
enum { LONG_COUNT = 515, SHORT_COUNT = 5, OPERAND = 6, OPERATIONS = 7 };
static long memory[LONG_COUNT], sent[LONG_COUNT], got[LONG_COUNT], after[LONG_COUNT];
static MPI_Win window;

static long applied(int operation, long old)
{
    const long results[OPERATIONS] = {
        old + OPERAND, OPERAND,       old,          old > OPERAND ? old : OPERAND,
        old & OPERAND, old ^ OPERAND, old * OPERAND};
    return results[operation];
}

/* The type holds `elements` longs, `stride` apart. */
static int is_wrong(int operation, int by_request, int count, MPI_Datatype type, int elements,
                    int stride)
{
    const MPI_Op ops[OPERATIONS] = {MPI_SUM,  MPI_REPLACE, MPI_NO_OP, MPI_MAX,
                                    MPI_BAND, MPI_BXOR,    MPI_PROD};
    for (int i = 0; i < LONG_COUNT; i++) {
        after[i] = i + 1;
        sent[i] = OPERAND;
        got[i] = -1;
    }
    MPI_Put(after, LONG_COUNT, MPI_LONG, 1, 0, LONG_COUNT, MPI_LONG, window);
    MPI_Win_flush(1, window);
    MPI_Request request = MPI_REQUEST_NULL;
    if (by_request)
        MPI_Rget_accumulate(sent, count, type, got, count, type, 1, 0, count, type, ops[operation],
                            window, &request);
    else
        MPI_Get_accumulate(sent, count, type, got, count, type, 1, 0, count, type, ops[operation],
                           window);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(1, window);
    MPI_Get(after, LONG_COUNT, MPI_LONG, 1, 0, LONG_COUNT, MPI_LONG, window);
    MPI_Win_flush(1, window);

    for (int i = 0; i < LONG_COUNT; i++) {
        const int touched = i % stride == 0 && i / stride < elements;
        if (got[i] != (touched ? i + 1 : -1) ||
            after[i] != (touched ? applied(operation, i + 1) : i + 1))
            return printf("FAIL operation %d on %d elements: at %d got %ld and left %ld\n",
                          operation, elements, i, got[i], after[i]);
    }
    return 0;
}

static int run_all(void)
{
    int wrong = 0;
    MPI_Datatype strided;
    MPI_Type_vector(SHORT_COUNT, 1, 3, MPI_LONG, &strided);
    MPI_Type_commit(&strided);
    MPI_Win_lock(MPI_LOCK_SHARED, 1, 0, window);
    for (int i = 0; i < 2 * OPERATIONS; i++)
        wrong += is_wrong(i / 2, i % 2, 1, strided, SHORT_COUNT, 3) +
                 is_wrong(i / 2, i % 2, LONG_COUNT, MPI_LONG, LONG_COUNT, 1);
    MPI_Win_unlock(1, window);
    MPI_Type_free(&strided);
    return wrong;
}

int main(int argc, char **argv)
{
    int rank, wrong = 0;
    long *allocated;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (int shared = 0; shared < 2; shared++) {
        if (shared)
            MPI_Win_allocate(sizeof memory, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD, &allocated,
                             &window);
        else
            MPI_Win_create(memory, sizeof memory, sizeof(long), MPI_INFO_NULL, MPI_COMM_WORLD,
                           &window);
        if (rank == 0)
            wrong += run_all();
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Win_free(&window);
    }
    if (rank == 0 && !wrong)
        puts("PASS");
    MPI_Finalize();
    return wrong != 0;
}
