/* Every compare-and-swap of a 32-bit word, once with a condition that misses and once with one
 * that matches. Then both PEs count up one word with it.
 * Right: both return the old value, only the second stores, neighbours stay, no count is lost.
 *
 * fix: shmem-compare-swap
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * fails by: crash
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1
 * healthy on: oshmem-4.1.6
 * also healthy on: oshmem-5.0.11
 */
#include <pshmem.h>
#include <shmem.h>
#include <shmemx.h>
#include <stdio.h>

enum { FORMS = 7, INCREMENTS = 100000 };

static shmem_ctx_t context;
static int in_static[3], wrong;

static int compare_swap(int form, int *word, int condition, int value, int pe)
{
    unsigned *bits = (unsigned *)word;
    switch (form) {
    case 0:
        return shmem_int_atomic_compare_swap(word, condition, value, pe);
    case 1:
        return (int)shmem_uint_atomic_compare_swap(bits, (unsigned)condition, (unsigned)value, pe);
    case 2:
        return shmem_ctx_int_atomic_compare_swap(context, word, condition, value, pe);
    case 3:
        return (int)shmem_ctx_uint_atomic_compare_swap(context, bits, (unsigned)condition,
                                                       (unsigned)value, pe);
    case 4:
        return shmem_int_cswap(word, condition, value, pe);
    case 5:
        return shmemx_int32_cswap(word, condition, value, pe);
    default:
        return pshmem_int_atomic_compare_swap(word, condition, value, pe);
    }
}

static void check(int form, int *cells)
{
    int got[3] = {10, -11, 12};
    shmem_int_put(cells, got, 3, 1);
    shmem_quiet();
    const int missed = compare_swap(form, &cells[1], 99, -4, 1);
    const int matched = compare_swap(form, &cells[1], -11, -5, 1);
    shmem_int_get(got, cells, 3, 1);
    if (missed != -11 || matched != -11 || got[0] != 10 || got[1] != -5 || got[2] != 12)
        wrong = printf("FAIL form %d got %d %d and left %d %d %d, wanted -11 -11 and 10 -5 12\n",
                       form, missed, matched, got[0], got[1], got[2]);
}

static void count_up(int *word)
{
    for (int done = 0, guess = 0; done < INCREMENTS;) {
        const int seen = compare_swap(done % FORMS, word, guess, guess + 1, 0);
        done += seen == guess;
        guess = seen + (seen == guess);
    }
}

int main(void)
{
    shmem_init();
    const int me = shmem_my_pe(), total = INCREMENTS * shmem_n_pes();
    shmem_ctx_create(0, &context);
    int *in_heap = shmem_malloc(sizeof in_static);
    for (int form = 0; me == 0 && form < FORMS; form++) {
        check(form, in_heap);
        check(form, in_static);
    }
    if (me == 0)
        *in_heap = 0;
    shmem_barrier_all();
    count_up(in_heap);
    shmem_barrier_all();
    if (me == 0 && *in_heap != total)
        wrong = printf("FAIL the count got %d wanted %d\n", *in_heap, total);
    if (me == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_ctx_destroy(context);
    shmem_finalize();
    return wrong != 0;
}
