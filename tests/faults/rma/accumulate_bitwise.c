/* Rank 0 combines 64-bit words in rank 1's window, by each bitwise operation and each call.
 * Right: the window holds what C's operators give, and a fetch brings the old words.
 *
 * fix: accumulate-bitwise
 * ranks: 2
 * bare rank: 0
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: openmpi-5.0.11
 * also fails on: openmpi-5.0.5
 * also refused on: debian-openmpi
 */
#include "collective.h"

#include <stdint.h>

enum { WORDS = 2, CALLS = 3 };

static void combine(int call, const int64_t *sent, int64_t *got, MPI_Op op, MPI_Win window)
{
    if (call == 0)
        MPI_Accumulate(sent, WORDS, MPI_INT64_T, 1, 0, WORDS, MPI_INT64_T, op, window);
    if (call == 1)
        MPI_Get_accumulate(sent, WORDS, MPI_INT64_T, got, WORDS, MPI_INT64_T, 1, 0, WORDS,
                           MPI_INT64_T, op, window);
    for (int i = 0; call == 2 && i < WORDS; i++)
        MPI_Fetch_and_op(&sent[i], &got[i], MPI_INT64_T, 1, i, op, window);
}

int main(int argc, char **argv)
{
    static const int64_t old[WORDS] = {0x1122334455667788, 12},
                         sent[WORDS] = {0x0f0f0f0f0f0f0f0f, 10};
    static int64_t held[WORDS];
    const MPI_Op ops[] = {MPI_BAND, MPI_BOR, MPI_BXOR};
    MPI_Win window;
    begin(&argc, &argv);
    MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (int round = 0; round < 3 * CALLS; round++) {
        const int op = round / CALLS, call = round % CALLS;
        int64_t got[WORDS] = {0};
        for (int i = 0; i < WORDS; i++)
            held[i] = old[i];
        MPI_Win_fence(0, window);
        if (world_rank == 0)
            combine(call, sent, got, ops[op], window);
        MPI_Win_fence(0, window);
        for (int i = 0; i < WORDS; i++) {
            const int64_t right[] = {old[i] & sent[i], old[i] | sent[i], old[i] ^ sent[i]};
            if (world_rank == 1)
                compare(held[i], right[op], "operation %d by call %d, word %d", op, call, i);
            else if (call > 0)
                compare(got[i], old[i], "old word %d by call %d", i, call);
        }
    }
    MPI_Win_free(&window);
    return finish();
}
