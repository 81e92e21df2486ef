/* Every atomic set of a float and a double, with whole numbers, fractions, -0.0, infinities, NaNs
 * with payloads and denormals. Then both PEs set one word at once, and read it back.
 * Right: the target holds the same bits, its neighbours stay, and no value is torn.
 *
 * fix: shmem-atomic-set
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * healthy on: debian-oshmem
 * also healthy on: oshmem-4.1.1 oshmem-4.1.6 oshmem-5.0.11
 */
#include <pshmem.h>
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static const struct sample {
    uint32_t f;
    uint64_t d;
} samples[] = {
    {0x42280000, 0x4045000000000000}, /* 42 */
    {0x3ec00000, 0x3fd8000000000000}, /* 0.375 */
    {0xc0e80000, 0xc01d000000000000}, /* -7.25 */
    {0x00000000, 0x0000000000000000}, /* 0.0 */
    {0x80000000, 0x8000000000000000}, /* -0.0 */
    {0x7f800000, 0x7ff0000000000000}, /* infinity */
    {0xff800000, 0xfff0000000000000}, /* -infinity */
    {0x7fc12345, 0x7ff8000012345678}, /* quiet NaN */
    {0xffa54321, 0xfff40000abcdef01}, /* signalling NaN */
    {0x00000001, 0x0000000000000001}, /* denormal */
    {0x807fffff, 0x800fffffffffffff}, /* denormal */
    {0x7f7fffff, 0x7fefffffffffffff}, /* largest finite */
};

enum { GENERIC, TYPED, CONTEXT, DEPRECATED, P_TYPED, P_CONTEXT, P_DEPRECATED, FORMS };

static struct cells {
    float f[3];
    double d[3];
} in_static;
static shmem_ctx_t context;
static int wrong;

#define SET_BOTH(prefix, suffix) (prefix##float##suffix(f, x, 0), prefix##double##suffix(d, y, 0))
#define SET_BOTH_IN_CONTEXT(prefix) \
    (prefix##float_atomic_set(context, f, x, 0), prefix##double_atomic_set(context, d, y, 0))

static void set(int form, float *f, float x, double *d, double y)
{
    if (form == GENERIC) {
        shmem_atomic_set(f, x, 0);
        shmem_atomic_set(d, y, 0);
    } else if (form == TYPED)
        SET_BOTH(shmem_, _atomic_set);
    else if (form == CONTEXT)
        SET_BOTH_IN_CONTEXT(shmem_ctx_);
    else if (form == DEPRECATED)
        SET_BOTH(shmem_, _set);
    else if (form == P_TYPED)
        SET_BOTH(pshmem_, _atomic_set);
    else if (form == P_CONTEXT)
        SET_BOTH_IN_CONTEXT(pshmem_ctx_);
    else
        SET_BOTH(pshmem_, _set);
    shmem_ctx_quiet(context);
}

static void check(int form, const struct sample *sample, struct cells *cells)
{
    unsigned char got[sizeof *cells], wanted[sizeof *cells];
    struct cells want;
    memset(cells, 0xa5, sizeof *cells);
    memset(&want, 0xa5, sizeof want);
    memcpy(&want.f[1], &sample->f, sizeof(float));
    memcpy(&want.d[1], &sample->d, sizeof(double));
    shmem_barrier_all();
    if (shmem_my_pe() == 1)
        set(form, &cells->f[1], want.f[1], &cells->d[1], want.d[1]);
    shmem_barrier_all();
    memcpy(got, cells, sizeof got);
    memcpy(wanted, &want, sizeof wanted);
    if (shmem_my_pe() == 0 && memcmp(got, wanted, sizeof got) != 0 && !wrong++)
        printf("FAIL form %d: got %a and %a, wanted %a and %a with their neighbours untouched\n",
               form, cells->f[1], cells->d[1], want.f[1], want.d[1]);
}

/* The two values differ in every byte. */
static void contend(double *word)
{
    static const double values[] = {0x1.1111111111111p-100, -0x1.eeeeeeeeeeeeep+200};
    int torn = 0;
    for (int round = 0; round < 100000; round++) {
        shmem_double_atomic_set(word, values[shmem_my_pe() % 2], 0);
        const double seen = shmem_double_atomic_fetch(word, 0);
        torn += seen != values[0] && seen != values[1];
    }
    if (torn && shmem_my_pe() == 0)
        wrong = printf("FAIL got %d values that no PE had set, wanted 0\n", torn);
}

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe();
    shmem_ctx_create(0, &context);
    struct cells *in_heap = shmem_malloc(sizeof *in_heap);
    for (int form = 0; form < FORMS; form++)
        for (size_t i = 0; i < sizeof samples / sizeof *samples; i++)
            check(form, &samples[i], in_heap);
    for (int form = 0; form < FORMS; form++)
        check(form, &samples[1], &in_static);
    shmem_barrier_all();
    contend(in_heap->d);
    if (me == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_barrier_all();
    shmem_ctx_destroy(context);
    shmem_finalize();
    return wrong != 0;
}
