/* OpenSHMEM calls at their edges: the neighbours of a 32-bit word, a wait that is true already, a
 * lock that is held, a block that is allocated twice, and a context from the main thread.
 *
 * drives: shmem-calloc-race shmem-compare-swap shmem-context-threads shmem-lock-queue
 * drives: shmem-lock-release shmem-poll-progress shmem-test-progress shmem-wait-fixed-width
 * drives: shmem-wait-unsigned shmem-atomic-set
 * spares: shmem-zero-length shmem-sync-symbol
 * ranks: 2
 * runs on: oshmem-5.0.11
 */
#include <shmem.h>
#include <stdint.h>
#include <stdio.h>

static long lock;
static int wrong;

static void expect(const char *what, int holds)
{
    if (!holds)
        wrong = printf("FAIL %s\n", what);
}

int main(void)
{
    int level;
    shmem_ctx_t context;
    static long work[SHMEM_BARRIER_SYNC_SIZE];
    for (int i = 0; i < SHMEM_BARRIER_SYNC_SIZE; i++)
        work[i] = SHMEM_SYNC_VALUE;
    shmem_init_thread(SHMEM_THREAD_MULTIPLE, &level);
    const int me = shmem_my_pe(), peer = 1 - me;
    int *words = shmem_calloc(4, sizeof *words);
    words[0] = words[2] = -1;
    shmem_barrier_all();
    shmem_int_atomic_compare_swap(&words[1], 0, -2, peer);
    shmem_float_atomic_set((float *)&words[3], -0.0F, peer);
    shmem_putmem(words, words, 0, peer);
    shmem_barrier_all();
    expect("the words",
           words[0] == -1 && words[1] == -2 && words[2] == -1 && words[3] == INT32_MIN);

    shmem_uint32_wait_until((uint32_t *)&words[1], SHMEM_CMP_GT, 1);
    expect("a true test", shmem_uint32_test((uint32_t *)&words[0], SHMEM_CMP_EQ, UINT32_MAX));
    expect("a false test", !shmem_uint_test((unsigned *)&words[1], SHMEM_CMP_LT, 1));
    for (int i = 0; i < 5000; i++)
        expect("a poll", shmem_int_g(&words[2], peer) == -1);
    shmem_free(words);
    words = shmem_calloc(4, sizeof *words);
    expect("the zeros of a block that is used again", (words[0] | words[1] | words[3]) == 0);

    if (me == 0)
        shmem_set_lock(&lock);
    shmem_barrier_all();
    expect("a lock that is held", me == 0 || shmem_test_lock(&lock));
    shmem_barrier_all();
    if (me == 0)
        shmem_clear_lock(&lock);

    expect("a context", shmem_ctx_create(SHMEM_CTX_SERIALIZED, &context) == 0);
    shmem_ctx_int_p(context, words, 5, peer);
    shmem_ctx_destroy(context);
    shmem_quiet();
    shmem_sync(0, 0, 2, work);
    expect("a store through the context", words[0] == 5);
    if (me == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
