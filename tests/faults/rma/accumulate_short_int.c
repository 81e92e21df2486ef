/* Rank 0 offers MPI_SHORT_INTs to maxima in rank 1's window, by each call and as a derived type.
 * Right: all their parts arrive, a fetch brings the old ones, and the gaps stay as they were.
 *
 * fix: accumulate-short-int
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma,sm
 * seconds: 10
 * fails by: wrong-result hang
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.2 openmpi-5.0.11
 */
#include "collective.h"

struct pair {
    short value, gap;
    int index;
};

enum { ACCUMULATE, GET_ACCUMULATE, FETCH_AND_OP, CALLS };

static const struct pair old[2] = {{1, 11, 0x01020304}, {2, 11, 0x05060708}},
                         offered[2] = {{5, 22, 0x11223344}, {6, 22, 0x55667788}};

static void check(const struct pair *got, const struct pair *wanted, int gap, int call)
{
    for (int i = 0; i < (call == FETCH_AND_OP ? 1 : 2); i++) {
        compare(got[i].value, wanted[i].value, "value %d by call %d", i, call);
        compare(got[i].gap, gap, "gap %d by call %d", i, call);
        compare(got[i].index, wanted[i].index, "index %d by call %d", i, call);
    }
}

static void try_calls(struct pair *held, int count, MPI_Datatype type, MPI_Op op, MPI_Win window)
{
    for (int call = 0; call < CALLS; call++) {
        struct pair got[2] = {{.gap = 33}, {.gap = 33}};
        held[0] = old[0];
        held[1] = old[1];
        MPI_Win_fence(0, window);
        if (world_rank == 0 && call == ACCUMULATE)
            MPI_Accumulate(offered, 2, MPI_SHORT_INT, 1, 0, count, type, op, window);
        if (world_rank == 0 && call == GET_ACCUMULATE)
            MPI_Get_accumulate(offered, count, type, got, count, type, 1, 0, count, type, op,
                               window);
        if (world_rank == 0 && call == FETCH_AND_OP)
            MPI_Fetch_and_op(offered, got, MPI_SHORT_INT, 1, 0, op, window);
        MPI_Win_fence(0, window);
        if (world_rank == 1)
            check(held, op == MPI_MINLOC ? old : offered, 11, call);
        else if (call != ACCUMULATE)
            check(got, old, 33, call);
    }
}

int main(int argc, char **argv)
{
    static _Alignas(4096) struct pair own[2];
    struct pair *held[2] = {own};
    const MPI_Op ops[] = {MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE};
    MPI_Win windows[2];
    begin(&argc, &argv);
    watch_for_hang();
    MPI_Datatype both = vector_of(1, 2, 2, MPI_SHORT_INT);
    MPI_Win_create(own, sizeof own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &windows[0]);
    MPI_Win_allocate_shared(sizeof own, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &held[1], &windows[1]);
    for (int i = 0; i < 2; i++) {
        for (int op = 0; op < 3; op++) {
            try_calls(held[i], 2, MPI_SHORT_INT, ops[op], windows[i]);
            try_calls(held[i], 1, both, ops[op], windows[i]);
        }
        MPI_Win_free(&windows[i]);
    }
    MPI_Type_free(&both);
    return finish();
}
