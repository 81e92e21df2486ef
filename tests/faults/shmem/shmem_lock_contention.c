/* For a second, two threads of each PE count up a word each under a lock each, which they take by
 * shmem_set_lock and shmem_test_lock in turn. One lock is in the heap, and one in static data.
 * Right: no thread gets stuck, and no count is lost.
 *
 * fix: shmem-lock-queue
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * tries: 30
 * fails by: wrong-result
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.6 oshmem-5.0.11
 */
#include <pthread.h>
#include <shmem.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 2 };

struct tally {
    long lock, count, wanted;
};

static struct tally in_static;
static atomic_long rounds;

/* Runs by processor time, so that a busy machine does not fail a healthy library. */
static void watch(int signal_number)
{
    static const char message[] = "FAIL a lock was never handed over\n";
    static long before = -1;
    if (rounds == before)
        _exit(write(STDOUT_FILENO, message, sizeof message - 1) > 0 ? 1 : signal_number);
    before = rounds;
}

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void *count_up(void *argument)
{
    struct tally *tally = argument;
    long mine = 0;
    for (const double end = seconds() + 1; seconds() < end; mine++, rounds++) {
        if (mine % 2)
            while (shmem_test_lock(&tally->lock))
                ;
        else
            shmem_set_lock(&tally->lock);
        shmem_long_p(&tally->count, shmem_long_g(&tally->count, 0) + 1, 0);
        shmem_quiet();
        shmem_clear_lock(&tally->lock);
    }
    shmem_long_atomic_add(&tally->wanted, mine, 0);
    return NULL;
}

int main(void)
{
    int provided, wrong = 0;
    if (shmem_init_thread(SHMEM_THREAD_MULTIPLE, &provided) || provided != SHMEM_THREAD_MULTIPLE) {
        puts("SETUP no SHMEM_THREAD_MULTIPLE");
        return 2;
    }
    struct tally *tallies[THREADS] = {shmem_calloc(1, sizeof in_static), &in_static};
    shmem_barrier_all();

    signal(SIGPROF, watch);
    setitimer(ITIMER_PROF, &(struct itimerval){{.tv_sec = 1}, {.tv_sec = 1}}, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        pthread_create(&threads[i], NULL, count_up, tallies[i]);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    signal(SIGPROF, SIG_IGN);

    shmem_barrier_all();
    for (int i = 0; i < THREADS; i++)
        if (tallies[i]->count != tallies[i]->wanted)
            wrong = printf("FAIL got %ld wanted %ld\n", tallies[i]->count, tallies[i]->wanted);
    if (shmem_my_pe() == 0 && !wrong)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return wrong != 0;
}
