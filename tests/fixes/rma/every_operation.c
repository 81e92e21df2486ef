/* Every predefined operation on the usual types that it allows, by each accumulating
 * call, for one element, a few and many. The window must agree with MPI_Reduce_local. */
#include "collective.h"

#include <string.h>

enum { BYTES = 1024, ACCUMULATE = 0, GET_ACCUMULATE, FETCH_AND_OP };

enum sort {
    INTEGER = 1,
    OTHER_INTEGER = 2,
    SINGLE = 4,
    DOUBLE = 8,
    SINGLE_COMPLEX = 16,
    DOUBLE_COMPLEX = 32,
    LOGICAL = 64,
    BYTE = 128,
    PAIR = 256,
    INTEGERS = INTEGER | OTHER_INTEGER,
    ORDERED = INTEGERS | SINGLE | DOUBLE,
    NUMBERS = ORDERED | SINGLE_COMPLEX | DOUBLE_COMPLEX,
};

struct type {
    const char *name;
    MPI_Datatype handle;
    int sort;
};

struct operation {
    const char *name;
    MPI_Op handle;
    int sorts;
};

union data {
    unsigned char bytes[BYTES];
    float singles[BYTES / sizeof(float)];
    double doubles[BYTES / sizeof(double)];
};

static _Alignas(4096) union data held;
static MPI_Win window;

/* Both ranks draw the same. */
static unsigned draw(void)
{
    static unsigned long long state;
    state = state * 6364136223846793005ULL + 1;
    return (unsigned)(state >> 40);
}

static union data fill(int sort, size_t size)
{
    union data data;
    for (size_t i = 0; i < BYTES; i++)
        data.bytes[i] = sort != LOGICAL ? draw() : i % size == 0 && draw() % 2;
    for (size_t i = 0; sort & (SINGLE | SINGLE_COMPLEX | PAIR) && i < BYTES / sizeof(float); i++)
        data.singles[i] = (float)(draw() % 19) - 8.5F;
    for (size_t i = 0; sort & (DOUBLE | DOUBLE_COMPLEX) && i < BYTES / sizeof(double); i++)
        data.doubles[i] = draw() % 19 - 8.5;
    return data;
}

static void try_call(int call, int count, const struct type *type,
                     const struct operation *operation)
{
    int size;
    MPI_Datatype handle = type->handle;
    MPI_Op op = operation->handle;
    MPI_Type_size(handle, &size);
    const union data old = fill(type->sort, size), sent = fill(type->sort, size);
    union data wanted = old, got = {{0}};
    const size_t bytes = (size_t)count * size;
    if (op == MPI_REPLACE)
        memcpy(&wanted, &sent, bytes);
    else if (op != MPI_NO_OP)
        MPI_Reduce_local(&sent, &wanted, count, handle, op);
    held = old;
    MPI_Win_fence(0, window);
    if (world_rank == 0 && call == ACCUMULATE)
        MPI_Accumulate(&sent, count, handle, 1, 0, count, handle, op, window);
    if (world_rank == 0 && call == GET_ACCUMULATE)
        MPI_Get_accumulate(&sent, count, handle, &got, count, handle, 1, 0, count, handle, op,
                           window);
    if (world_rank == 0 && call == FETCH_AND_OP)
        MPI_Fetch_and_op(&sent, &got, handle, 1, 0, op, window);
    MPI_Win_fence(0, window);
    const int differs = world_rank == 1
                            ? memcmp(held.bytes, wanted.bytes, BYTES)
                            : call != ACCUMULATE && memcmp(got.bytes, old.bytes, bytes) != 0;
    compare(differs, 0, "%s of %d %s by call %d", operation->name, count, type->name, call);
}

static void try_calls(const struct type *type, const struct operation *operation)
{
    for (int round = 0; round < 4; round++) {
        for (int count = 1; count <= 49; count *= 7)
            for (int call = operation->handle == MPI_NO_OP; call <= GET_ACCUMULATE; call++)
                try_call(call, count, type, operation);
        try_call(FETCH_AND_OP, 1, type, operation);
    }
}

#define ROW(name, sort)         \
    {                           \
#name, MPI_##name, sort \
    }

int main(int argc, char **argv)
{
    begin(&argc, &argv);
    // clang-format off
    const struct type types[] = {
        ROW(SIGNED_CHAR, INTEGER), ROW(UNSIGNED_CHAR, INTEGER), ROW(SHORT, INTEGER),
        ROW(UNSIGNED_SHORT, INTEGER), ROW(INT, INTEGER), ROW(UNSIGNED, INTEGER), ROW(LONG, INTEGER),
        ROW(UNSIGNED_LONG, INTEGER), ROW(LONG_LONG, INTEGER), ROW(UNSIGNED_LONG_LONG, INTEGER),
        ROW(INT32_T, INTEGER), ROW(UINT32_T, INTEGER), ROW(INT64_T, INTEGER), ROW(UINT64_T, INTEGER),
        ROW(AINT, OTHER_INTEGER), ROW(OFFSET, OTHER_INTEGER), ROW(COUNT, OTHER_INTEGER),
        ROW(INTEGER, OTHER_INTEGER), ROW(INTEGER8, OTHER_INTEGER), ROW(FLOAT, SINGLE),
        ROW(REAL, SINGLE), ROW(DOUBLE, DOUBLE), ROW(DOUBLE_PRECISION, DOUBLE),
        ROW(C_FLOAT_COMPLEX, SINGLE_COMPLEX), ROW(CXX_FLOAT_COMPLEX, SINGLE_COMPLEX),
        ROW(COMPLEX, SINGLE_COMPLEX), ROW(COMPLEX8, SINGLE_COMPLEX),
        ROW(C_DOUBLE_COMPLEX, DOUBLE_COMPLEX), ROW(LOGICAL, LOGICAL), ROW(C_BOOL, LOGICAL),
        ROW(BYTE, BYTE), ROW(2INT, PAIR), ROW(FLOAT_INT, PAIR), ROW(2INTEGER, PAIR), ROW(2REAL, PAIR),
    };
    const struct operation operations[] = {
        ROW(SUM, NUMBERS), ROW(PROD, NUMBERS), ROW(MIN, ORDERED), ROW(MAX, ORDERED),
        ROW(BAND, INTEGERS | BYTE), ROW(BOR, INTEGERS | BYTE), ROW(BXOR, INTEGERS | BYTE),
        ROW(LAND, INTEGER | LOGICAL), ROW(LOR, INTEGER | LOGICAL), ROW(LXOR, INTEGER | LOGICAL),
        ROW(MINLOC, PAIR), ROW(MAXLOC, PAIR), ROW(REPLACE, -1), ROW(NO_OP, -1),
    };
    // clang-format on
    MPI_Win_create(&held, sizeof held, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &window);
    for (size_t t = 0; t < sizeof types / sizeof *types; t++)
        for (size_t o = 0; o < sizeof operations / sizeof *operations; o++)
            if (types[t].sort & operations[o].sorts)
                try_calls(&types[t], &operations[o]);
    MPI_Win_free(&window);
    return finish();
}
