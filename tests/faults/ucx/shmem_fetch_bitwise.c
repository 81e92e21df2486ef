/* shmem_atomic_fetch_and, _or and _xor on each type, with and without a context, in the heap and
 * in static data. Then each PE flips its own bit of one word, over and over.
 * Right: each returns the old word and leaves the combined one, and no flip is lost.
 *
 * fix: ucx-fetch-bitwise
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * fails by: wrong-result
 * fails on: debian-oshmem
 * healthy on: oshmem-4.1.6
 * also healthy on: oshmem-4.1.1 oshmem-5.0.11
 */
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <time.h>

static shmem_ctx_t context;
static uint64_t in_static;
static int wrong;

static void expect(const char *what, uint64_t got, uint64_t want)
{
    if (got != want && !wrong++)
        printf("FAIL %s: got %#lx wanted %#lx\n", what, got, want);
}

#define CHECK_ONE(name, type, op, sign)                                                      \
    {                                                                                        \
        const type old = (type)0xc3c3c3c3c3c3c3c3, mask = (type)0x5a5a5a5a5a5a5a5a;          \
        shmem_atomic_swap((type *)word, old, pe);                                            \
        expect(#name " " #op, (uint64_t)shmem_##name##_atomic_fetch_##op(word, mask, pe),    \
               (uint64_t)old);                                                               \
        expect(#name " " #op " left", (uint64_t)shmem_atomic_swap((type *)word, old, pe),    \
               (uint64_t)(old sign mask));                                                   \
        expect("ctx " #name " " #op,                                                         \
               (uint64_t)shmem_ctx_##name##_atomic_fetch_##op(context, word, mask, pe),      \
               (uint64_t)old);                                                               \
        expect("ctx " #name " " #op " left", (uint64_t)shmem_atomic_fetch((type *)word, pe), \
               (uint64_t)(old sign mask));                                                   \
    }
#define CHECK(name, type) \
    CHECK_ONE(name, type, and, &) CHECK_ONE(name, type, or, |) CHECK_ONE(name, type, xor, ^)

static void check(void *word, int pe)
{
    CHECK(uint, unsigned)
    CHECK(ulong, unsigned long)
    CHECK(ulonglong, unsigned long long)
    CHECK(int32, int32_t)
    CHECK(int64, int64_t)
    CHECK(uint32, uint32_t)
    CHECK(uint64, uint64_t)
}

/* An update that is not atomic would undo the other PE's. Where each needs that PE's progress, and
 * it has no core to itself, all the rounds would take minutes. */
#define CONTEND(name, word, bit)                                                                \
    for (long round = 0, end = time(NULL) + 3; round < 100000 && time(NULL) < end; round++) {   \
        expect("contended or", shmem_##name##_atomic_fetch_or(word, bit, 0) & (bit), 0);        \
        expect("contended xor", shmem_##name##_atomic_fetch_xor(word, bit, 0) & (bit), bit);    \
        expect("contended xor", shmem_##name##_atomic_fetch_xor(word, bit, 0) & (bit), 0);      \
        expect("contended and", shmem_##name##_atomic_fetch_and(word, ~(bit), 0) & (bit), bit); \
    }

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe();
    shmem_ctx_create(0, &context);
    uint64_t *wide = shmem_malloc(sizeof *wide);
    uint32_t *narrow = shmem_malloc(sizeof *narrow);
    for (int pe = 0; me == 0 && pe < 2; pe++) {
        check(wide, pe);
        check(&in_static, pe);
    }
    if (me == 0)
        *wide = *narrow = 0;
    shmem_barrier_all();
    CONTEND(uint64, wide, UINT64_C(1) << (40 + me))
    CONTEND(uint32, narrow, UINT32_C(1) << me)
    if (me != 0)
        shmem_int_atomic_add(&wrong, wrong, 0);
    shmem_barrier_all();
    if (me == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_ctx_destroy(context);
    shmem_finalize();
    return wrong != 0;
}
