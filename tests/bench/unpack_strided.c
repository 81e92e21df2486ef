/* unpack_strided BYTES: MPI_Unpack into a vector whose gaps are as long as its blocks, and a loop
 * compiled for that block size, turn about. Prints the block size and both times in ns. */
#include "unpack_timing.h"

#include <mpi.h>
#include <stdio.h>

// clang-format off
#define BLOCK_SIZES(X) \
    X(4) X(8) X(12) X(16) X(24) X(32) X(64) X(128) X(200) X(256) X(512) X(1024) X(2048) X(4096)

#define LOOP(size) \
    static __attribute__((noinline)) void loop_##size(char *to, const char *from, size_t count) \
    { \
        for (size_t i = 0; i < count; i++) \
            memcpy(to + i * 2 * (size), from + i * (size), size); \
    }
#define ROW(size) {size, loop_##size},

BLOCK_SIZES(LOOP)

static const struct {
    int size;
    void (*loop)(char *to, const char *from, size_t count);
} rows[] = {BLOCK_SIZES(ROW)};
// clang-format on

int main(int argc, char **argv)
{
    enum { WORK = 32 << 20, FEWEST_TRIALS = 5 };
    const int bytes = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1 << 20;
    char *from = touched((size_t)bytes), *to = touched(2 * (size_t)bytes);

    MPI_Init(&argc, &argv);
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++) {
        const int size = rows[row].size, count = bytes / size;
        const int ints = size / (int)sizeof(int);
        double loop = 0, unpack = 0;
        MPI_Datatype type;

        MPI_Type_vector(count, ints, 2 * ints, MPI_INT, &type);
        MPI_Type_commit(&type);
        for (int trial = 0; trial < FEWEST_TRIALS + WORK / bytes; trial++) {
            int position = 0;
            double start = now();
            rows[row].loop(to, from, (size_t)count);
            keep_least(&loop, start, 1);
            start = now();
            MPI_Unpack(from, bytes, &position, to, 1, type, MPI_COMM_SELF);
            keep_least(&unpack, start, 1);
        }
        printf("%d %.0f %.0f\n", size, loop, unpack);
        MPI_Type_free(&type);
    }
    MPI_Finalize();
    free(from);
    free(to);
    return 0;
}
