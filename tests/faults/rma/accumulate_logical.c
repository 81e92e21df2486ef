/* Rank 0 combines all four pairs of truth values in rank 1's window, by each logical operation and
 * each call. Right: the window holds the truth table, and a fetch brings the old values.
 *
 * fix: accumulate-logical
 * ranks: 2
 * bare rank: 1
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * also fails on: openmpi-4.0.1 openmpi-4.1.1 openmpi-5.0.11
 */
#include "collective.h"

enum { PAIRS = 4, CALLS = 3 };

static void combine(int call, const int *sent, int *got, MPI_Op op, MPI_Win window)
{
    if (call == 0)
        MPI_Accumulate(sent, PAIRS, MPI_INT, 1, 0, PAIRS, MPI_INT, op, window);
    if (call == 1)
        MPI_Get_accumulate(sent, PAIRS, MPI_INT, got, PAIRS, MPI_INT, 1, 0, PAIRS, MPI_INT, op,
                           window);
    for (int i = 0; call == 2 && i < PAIRS; i++)
        MPI_Fetch_and_op(&sent[i], &got[i], MPI_INT, 1, i, op, window);
}

int main(int argc, char **argv)
{
    static const int old[PAIRS] = {0, 0, 1, 1}, sent[PAIRS] = {0, 1, 0, 1},
                     tables[][PAIRS] = {{0, 0, 0, 1}, {0, 1, 1, 1}, {0, 1, 1, 0}};
    static _Alignas(4096) int held[PAIRS];
    const MPI_Op ops[] = {MPI_LAND, MPI_LOR, MPI_LXOR};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int round = 0; round < 3 * CALLS; round++) {
        const int op = round / CALLS, call = round % CALLS;
        int got[PAIRS] = {0};
        for (int i = 0; i < PAIRS; i++)
            held[i] = old[i];
        MPI_Win_fence(0, window);
        if (world_rank == 0)
            combine(call, sent, got, ops[op], window);
        MPI_Win_fence(0, window);
        for (int i = 0; i < PAIRS; i++)
            if (world_rank == 1)
                compare(held[i], tables[op][i], "operation %d by call %d, pair %d", op, call, i);
            else if (call > 0)
                compare(got[i], old[i], "old value %d by call %d", i, call);
    }
    MPI_Win_free(&window);
    return finish();
}
