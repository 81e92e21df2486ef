/* Two threads, each with a SHMEM_CTX_SERIALIZED context of its own, count up a word of the next PE.
 * Right: no crash, and no count is lost.
 *
 * fix: shmem-context-threads
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * tries: 10
 * fails by: wrong-result crash hang
 * fails on: debian-oshmem
 */
#include <pthread.h>
#include <shmem.h>
#include <stdio.h>
#include <time.h>

enum { THREADS = 2 };

static long counter, sent;

struct worker {
    pthread_t thread;
    shmem_ctx_t context;
    long increments;
};

static void *count(void *argument)
{
    struct worker *worker = argument;
    const int next = (shmem_my_pe() + 1) % shmem_n_pes();
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 2; clock() < end; worker->increments++)
        shmem_ctx_long_atomic_fetch_inc(worker->context, &counter, next);
    shmem_long_atomic_add(&sent, worker->increments, next);
    return NULL;
}

int main(void)
{
    int provided, wrong = 0;
    if (shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided) || provided != SHMEM_THREAD_MULTIPLE) {
        puts("SETUP no SHMEM_THREAD_MULTIPLE");
        return 2;
    }
    struct worker workers[THREADS] = {0};
    for (int i = 0; i < THREADS; i++)
        shmem_ctx_create(SHMEM_CTX_SERIALIZED, &workers[i].context);
    shmem_barrier_all();
    for (int i = 0; i < THREADS; i++)
        pthread_create(&workers[i].thread, NULL, count, &workers[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(workers[i].thread, NULL);
    shmem_barrier_all();
    if (counter != sent)
        wrong = printf("FAIL the count got %ld wanted %ld\n", counter, sent);
    for (int i = 0; i < THREADS; i++)
        shmem_ctx_destroy(workers[i].context);
    if (shmem_my_pe() == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
