/* Collectives on which three ranks disagree, beside ones on which they only seem to. Runs over
 * sink.c. */
#include "fixture.h"

#define NONE NULL
#define INT MPI_INT
#define BY_RANK(...) ((const char *[]){__VA_ARGS__}[rank])
#define FROM(peer) "mismatched-signature the data from " peer
#define FOR(peer) "mismatched-signature the data for " peer

static int a[64], b[64];
static const int ones[] = {1, 1, 1}, steps[] = {0, 8, 16};

static void calls_roots_and_operations(void)
{
    const char *call = "mismatched-call the call", *root = "mismatched-root root";
    if (rank == 2)
        CALL(call, MPI_Barrier, WORLD);
    else
        CALL(call, MPI_Bcast, a, 0, INT, 0, WORLD);
    if (rank == 0)
        CALL(call, MPI_Scan, a, b, 1, INT, MPI_SUM, WORLD);
    else
        CALL(call, MPI_Allreduce, a, b, 1, INT, MPI_SUM, WORLD);
    if (rank == 0)
        CALL(call, MPI_Barrier, inter);
    else
        CALL(call, MPI_Allgather, a, 1, INT, b, 1, INT, inter);
#if MPI_VERSION >= 4
    if (rank == 0)
        CALL(NONE, MPI_Allgatherv_c, a, 1, INT, b, (MPI_Count[]){1, 1, 1}, (MPI_Aint[]){0, 1, 2},
             INT, WORLD);
    else
        CALL(NONE, MPI_Allgatherv, a, 1, INT, b, ones, steps, INT, WORLD);
#endif

    CALL(root, MPI_Bcast, a, 1, INT, rank == 1, WORLD);
    CALL(root, MPI_Reduce, a, b, 0, INT, MPI_SUM, rank, WORLD);
    CALL(NONE, MPI_Bcast, a, 1, INT, inter_root(), inter);
    CALL(BY_RANK(root, NONE, root), MPI_Bcast, a, 1, INT, rank ? MPI_ROOT : 0, inter);
    CALL("mismatched-op op", MPI_Allreduce, a, b, 1, INT, rank ? MPI_SUM : MPI_MAX, WORLD);
    CALL(NONE, MPI_Reduce, a, b, 1, INT, rank == 2 ? MPI_OP_NULL : MPI_SUM, inter_root(), inter);
}

static void amounts(void)
{
    CALL(BY_RANK(FOR("rank 2"), NONE, FROM("rank 0")), MPI_Bcast, a, rank == 2 ? 2 : 1, INT, 0,
         WORLD);
    CALL(BY_RANK(FROM("rank 1"), FOR("rank 0"), NONE), MPI_Reduce, a, b, 1,
         rank == 1 ? MPI_FLOAT : INT, MPI_SUM, 0, WORLD);
    CALL(BY_RANK(FROM("rank 0"), FOR("rank 0"), FOR("rank 0")), MPI_Gather, a, 1, INT, b, 4,
         MPI_CHAR, 0, WORLD);
    CALL(BY_RANK(FROM("rank 1"), FROM("rank 0"), FROM("rank 0")), MPI_Allgather, MPI_IN_PLACE, 0,
         INT, b, rank + 1, INT, WORLD);
    CALL(BY_RANK(NONE, FOR("rank 2"), FROM("rank 1")), MPI_Scatterv, a, (int[]){1, 2, 3}, steps,
         INT, rank == 1 ? MPI_IN_PLACE : b, 1, INT, 1, WORLD);
    CALL(BY_RANK(FOR("rank 1"), FROM("rank 0"), NONE), MPI_Reduce_scatter, a, b,
         (int[]){1, rank ? 1 : 2, 1}, INT, MPI_SUM, WORLD);
    CALL(NONE, MPI_Reduce_scatter, a, b, (int[]){0, 1, 2}, INT, MPI_SUM, WORLD);
    CALL(NONE, MPI_Allgatherv, MPI_IN_PLACE, 0, INT, b, (int[]){0, 1, 2}, steps, INT, WORLD);

    /* Each sends as much as it expects, and the totals agree. */
    const int mine[] = {rank == 1 ? 2 : 1, rank == 0 ? 3 : 1, 1};
    CALL(BY_RANK(FROM("rank 1"), FROM("rank 0"), NONE), MPI_Alltoallv, a, mine, steps, INT, b, mine,
         steps, INT, WORLD);

    CALL(NONE, MPI_Allgather, a, rank ? 1 : 5, INT, b, rank ? 5 : 1, INT, inter);
    CALL(NONE, MPI_Reduce_scatter_block, a, b, rank ? 1 : 2, INT, MPI_SUM, inter);
    CALL(BY_RANK(FROM("remote rank 1"), NONE, FOR("remote rank 0")), MPI_Allgather, a,
         rank == 2 ? 2 : 1, INT, b, 1, INT, inter);

    CALL(NONE, MPI_Neighbor_allgatherv, a, rank + 1, INT, b, (int[]){rank, rank + 2}, steps, INT,
         line);
    CALL(BY_RANK(NONE, FROM("rank 2"), FOR("rank 1")), MPI_Neighbor_alltoall, a, rank == 2 ? 2 : 1,
         INT, b, 1, INT, line);
}

static MPI_Datatype struct_of(MPI_Datatype first, MPI_Datatype second, int copies)
{
    MPI_Datatype pair, all;
    MPI_Type_create_struct(2, ones, (MPI_Aint[]){0, 8}, (MPI_Datatype[]){first, second}, &pair);
    MPI_Type_contiguous(copies, pair, &all);
    MPI_Type_commit(&all);
    MPI_Type_free(&pair);
    return all;
}

static void signatures(void)
{
    MPI_Datatype same[] = {struct_of(MPI_DOUBLE, INT, 1), struct_of(MPI_DOUBLE, INT, 3),
                           MPI_DOUBLE_INT};
    MPI_Datatype swapped = struct_of(INT, MPI_DOUBLE, 1), six_ints = struct_of(INT, INT, 3);
    CALL(NONE, MPI_Bcast, a, rank == 1 ? 2 : 6, same[rank], 0, WORLD);
    CALL(NONE, MPI_Bcast, a, (int[]){1, 3, 6}[rank],
         (MPI_Datatype[]){six_ints, MPI_2INT, INT}[rank], 0, WORLD);
    CALL(NONE, MPI_Bcast, a, rank ? 12 : 1, (MPI_Datatype[]){same[0], MPI_PACKED, MPI_BYTE}[rank],
         0, WORLD);
    CALL(BY_RANK(FOR("rank 1"), FROM("rank 0"), NONE), MPI_Bcast, a, 1,
         rank == 1 ? swapped : same[0], 0, WORLD);
    CALL(BY_RANK(FOR("rank 1"), FROM("rank 0"), FROM("rank 0")), MPI_Bcast, a, rank ? 11 : 1,
         rank ? MPI_PACKED : same[0], 0, WORLD);

    const MPI_Datatype by_peer[] = {INT, MPI_DOUBLE, swapped};
    const MPI_Datatype own[] = {by_peer[rank], by_peer[rank], by_peer[rank]};
    const int places[] = {0, 32, 64};
    CALL(NONE, MPI_Alltoallw, a, ones, places, own, b, ones, places, by_peer, WORLD);

    /* A wrong argument has its own finding, and is not a mismatch as well. */
    CALL(BY_RANK(NONE, "count-negative count", NONE), MPI_Bcast, a, rank == 1 ? -1 : 1, INT, 0,
         WORLD);
}

int main(void)
{
    start();
    calls_roots_and_operations();
    amounts();
    signatures();
    return stop();
}
