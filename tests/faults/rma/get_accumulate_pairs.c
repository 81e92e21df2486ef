/* Rank 0 accumulates arrays of padded pairs into rank 1's window, and fetches the old ones.
 * Right: the window holds the winning pairs.
 *
 * fix: get-accumulate-pairs
 * ranks: 2
 * bare rank: 1
 * fails by: wrong-result crash
 * fails on: intel-2021.17.0
 * also fails on: intel-2021.13.0
 * also healthy on: mvapich-4.1
 */
#include "collective.h"

enum { COUNT = 5 };

#define DEFINE_TRY(name, value_type, type)                                                       \
    static void name(MPI_Op op)                                                                  \
    {                                                                                            \
        struct {                                                                                 \
            value_type value;                                                                    \
            int index;                                                                           \
        } held[COUNT + 1], sent[COUNT], got[COUNT + 1] = {0};                                    \
        MPI_Win window;                                                                          \
        for (int i = 0; i < COUNT; i++) {                                                        \
            held[i + 1].value = 3, held[i + 1].index = 70000 + i;                                \
            sent[i].value = (value_type)(2 * i), sent[i].index = i;                              \
        }                                                                                        \
        MPI_Win_create(held, sizeof held, sizeof *held, MPI_INFO_NULL, MPI_COMM_WORLD, &window); \
        MPI_Win_fence(0, window);                                                                \
        if (world_rank == 0)                                                                     \
            MPI_Get_accumulate(sent, COUNT, type, got, COUNT, type, 1, 1, COUNT, type, op,       \
                               window);                                                          \
        MPI_Win_fence(0, window);                                                                \
        for (int i = 0; i < COUNT; i++) {                                                        \
            const int wins =                                                                     \
                world_rank == 1 && (op == MPI_REPLACE || (op == MPI_MAXLOC && i > 1));           \
            compare((long long)held[i + 1].value, wins ? 2 * i : 3, #type " value");             \
            compare(held[i + 1].index, wins ? i : 70000 + i, #type " index");                    \
            if (world_rank == 0)                                                                 \
                compare(got[i].index, 70000 + i, #type " fetched");                              \
        }                                                                                        \
        compare(got[COUNT].index, 0, #type " spare room");                                       \
        MPI_Win_free(&window);                                                                   \
    }

DEFINE_TRY(try_double, double, MPI_DOUBLE_INT)
DEFINE_TRY(try_long, long, MPI_LONG_INT)
DEFINE_TRY(try_long_double, long double, MPI_LONG_DOUBLE_INT)

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    const MPI_Op ops[] = {MPI_MAXLOC, MPI_REPLACE, MPI_NO_OP};
    for (int i = 0; i < 3; i++) {
        MPI_Op op = ops[i];
        try_double(op);
        try_long(op);
        try_long_double(op);
    }
    return finish();
}
