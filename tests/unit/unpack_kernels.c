/* The copy kernels, the portable ones and this CPU's, against a copy of one byte at a time. The
 * packed bytes end at a page that cannot be read. */
#include "patches/datatype/support/unpack/scatter.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

#include <cmocka.h>

enum { ROOM = 1 << 18, LARGEST_PAGE = 1 << 16 };

static char *packed_end;
static char memory[ROOM], expected[ROOM];

static int make_packed_bytes(void **state)
{
    char *start =
        mmap(NULL, ROOM + LARGEST_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    (void)state;
    for (size_t i = 0; i < ROOM; i++)
        start[i] = (char)(1 + i % 251);
    packed_end = start + ROOM;
    return mprotect(packed_end, LARGEST_PAGE, PROT_NONE);
}

static size_t next_size(size_t size)
{
    return size < 600 ? size + 1 : size + size / 3;
}

static void check_and_clear(size_t reach)
{
    assert_int_equal(memcmp(memory, expected, reach), 0);
    memset(memory, 0, reach);
    memset(expected, 0, reach);
}

static void strided_blocks_of_every_size(void **state)
{
    const struct kernels *kernels = *state;

    for (size_t size = 1; size < 20000; size = next_size(size)) {
        for (size_t count = 0; count <= 9; count++) {
            const size_t step = size + 1 + count % 3, from_stride = size + count / 5;
            const ptrdiff_t stride = count % 2 ? -(ptrdiff_t)step : (ptrdiff_t)step;
            const size_t first = 64 + (size + count) % 32 + (stride < 0 ? count * step : 0);
            const char *from = packed_end - (count * from_stride - from_stride + size);
            for (size_t i = 0; i < count; i++)
                for (size_t byte = 0; byte < size; byte++)
                    expected[first + i * stride + byte] = from[i * from_stride + byte];
            kernels->strided(memory + first, stride, from, from_stride, size, count);
            check_and_clear((count + 1) * step + 256);
        }
    }
}

/* Two blocks, the second first in memory. */
static void listed_blocks_of_every_size(void **state)
{
    const struct kernels *kernels = *state;

    for (size_t size = 1; size < 20000; size = next_size(size)) {
        const struct span spans[] = {{0, (ptrdiff_t)size + 70}, {5, 64}, {5 + size, 0}};
        const char *from = packed_end - (5 + size);
        memcpy(expected + size + 70, from, 5);
        memcpy(expected + 64, from + 5, size);
        kernels->listed(memory, spans, from, 2);
        check_and_clear(size + 256);
    }
}

/* Enough structs for several tiles, cut at every place in the first and the last. */
static void any_part_of_an_array_of_structs(void **state)
{
    enum { COUNT = 500, SIZE = 15, STRIDE = 40 };
    struct span spans[] = {{0, 0}, {4, 8}, {12, 30}, {SIZE, 0}};
    const int places[SIZE] = {0, 1, 2, 3, 8, 9, 10, 11, 12, 13, 14, 15, 30, 31, 32};
    const struct shape structs = {BODY_LIST, SIZE, COUNT, STRIDE, .length = 3, .spans = spans};

    for (size_t start = 0; start <= SIZE; start++) {
        for (size_t end = (COUNT - 1) * SIZE; end <= COUNT * SIZE; end++) {
            const char *from = packed_end - (end - start);
            for (size_t at = start; at < end; at++)
                expected[at / SIZE * STRIDE + places[at % SIZE]] = from[at - start];
            scatter(*state, &structs, memory, start, from, end - start);
            check_and_clear((COUNT + 1) * STRIDE);
        }
    }
}

#define ON_KERNELS(test, kernels)                                \
    {                                                            \
#test ", " #kernels, test, NULL, NULL, (void *)(kernels) \
    }

int main(void)
{
    const struct kernels *portable = &portable_kernels, *fastest = kernels_for_cpu();
    const struct CMUnitTest tests[] = {
        ON_KERNELS(strided_blocks_of_every_size, portable),
        ON_KERNELS(strided_blocks_of_every_size, fastest),
        ON_KERNELS(listed_blocks_of_every_size, portable),
        ON_KERNELS(listed_blocks_of_every_size, fastest),
        ON_KERNELS(any_part_of_an_array_of_structs, portable),
        ON_KERNELS(any_part_of_an_array_of_structs, fastest),
    };
    return cmocka_run_group_tests(tests, make_packed_bytes, NULL);
}
