/* Rank 0 accumulates arrays of pairs that end in padding, by each call, into rank 1's window and
 * its own. Right: the window holds the winning pairs, and a fetch brings the old ones.
 *
 * fix: accumulate-padded-pairs
 * ranks: 2
 * bare rank: 1
 * seconds: 20
 * environment: OMPI_MCA_osc=rdma
 * fails by: wrong-result
 * fails on: debian-openmpi
 * idle on: debian-mpich
 * also fails on: openmpi-4.1.1 openmpi-4.1.6 openmpi-5.0.11
 */
#include "expect.h"

enum { ROOM = 8, OLD = 3, OLD_INDEX = 70000, NEW_INDEX = 100000 };
static MPI_Win window;

static void accumulate(int form, const void *sent, void *got, int count, MPI_Datatype type,
                       int target, MPI_Op op)
{
    MPI_Request request = MPI_REQUEST_NULL;
    if (form == 0)
        MPI_Accumulate(sent, count, type, target, 0, count, type, op, window);
    else if (form == 1)
        MPI_Raccumulate(sent, count, type, target, 0, count, type, op, window, &request);
    else if (form == 2)
        MPI_Get_accumulate(sent, count, type, got, count, type, target, 0, count, type, op, window);
    else
        MPI_Rget_accumulate(sent, count, type, got, count, type, target, 0, count, type, op, window,
                            &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Win_flush(target, window);
}

#define DEFINE_TRY(name, value_type, type)                                                      \
    static void name(int form, int count, int target, MPI_Op op)                                \
    {                                                                                           \
        struct {                                                                                \
            value_type value;                                                                   \
            int index;                                                                          \
        } held[ROOM] = {0}, sent[ROOM] = {0}, got[ROOM] = {0};                                  \
        for (int i = 0; i < ROOM; i++) {                                                        \
            held[i].value = OLD, held[i].index = OLD_INDEX;                                     \
            sent[i].value = 2 * i + 2, sent[i].index = NEW_INDEX + i;                           \
        }                                                                                       \
        MPI_Put(held, sizeof held, MPI_BYTE, target, 0, sizeof held, MPI_BYTE, window);         \
        MPI_Win_flush(target, window);                                                          \
        accumulate(form, sent, got, count, type, target, op);                                   \
        MPI_Get(held, sizeof held, MPI_BYTE, target, 0, sizeof held, MPI_BYTE, window);         \
        MPI_Win_flush(target, window);                                                          \
        for (int i = 0; i < ROOM; i++) {                                                        \
            const int wins = i < count && (op == MPI_REPLACE || (op == MPI_MAXLOC) == (i > 0)); \
            expect(#type " value", (long long)held[i].value, wins ? 2 * i + 2 : OLD);           \
            expect(#type " index", held[i].index, wins ? NEW_INDEX + i : OLD_INDEX);            \
            expect(#type " fetched", got[i].index, form >= 2 && i < count ? OLD_INDEX : 0);     \
        }                                                                                       \
    }

DEFINE_TRY(try_double, double, MPI_DOUBLE_INT)
DEFINE_TRY(try_long, long, MPI_LONG_INT)
DEFINE_TRY(try_long_double, long double, MPI_LONG_DOUBLE_INT)

int main(int argc, char **argv)
{
    static long double memory[2 * ROOM];
    const MPI_Op ops[] = {MPI_MAXLOC, MPI_MINLOC, MPI_REPLACE};
    const int rank = start(&argc, &argv);
    MPI_Win_create(memory, sizeof memory, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    MPI_Win_lock_all(0, window);
    for (int i = 0; rank == 0 && i < 4 * 2 * 2 * 3 && !failures; i++) {
        const int form = i % 4, count = i / 4 % 2 ? 1 : 5, target = 1 - i / 8 % 2;
        try_double(form, count, target, ops[i / 16]);
        try_long(form, count, target, ops[i / 16]);
        try_long_double(form, count, target, ops[i / 16]);
    }
    MPI_Win_unlock_all(window);
    MPI_Barrier(MPI_COMM_WORLD);
    MPI_Win_free(&window);
    return finish();
}
