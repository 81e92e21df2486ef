/* PE 1 stores to PE 0's static data and clears a lock; PE 0 then takes the lock and reads the data.
 * Right: it reads what was stored.
 *
 * fix: shmem-lock-release
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0 MPIMEND_FIX_SHMEM_LOCK_QUEUE=off
 * bare rank: 0
 * tries: 10
 * fails by: wrong-result
 * fails on: debian-oshmem
 * healthy on: oshmem-5.0.11
 */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

enum { ROUNDS = 20 };

static long data;

int main(void)
{
    int stale = 0;
    shmem_init();
    const int me = shmem_my_pe();
    long *locks = shmem_malloc(2 * sizeof *locks);
    locks[0] = locks[1] = 0;
    shmem_barrier_all();
    for (long round = 1; round <= ROUNDS; round++) {
        long *lock = &locks[round % 2]; /* each PE serves one */
        if (me == 1)
            shmem_set_lock(lock);
        shmem_barrier_all();
        if (me == 1) {
            usleep(2000); /* until PE 0 has left the barrier, which would take the data in */
            shmem_long_p(&data, round, 0);
            shmem_clear_lock(lock);
        } else if (me == 0) {
            usleep(8000);
            shmem_set_lock(lock);
            stale += shmem_long_g(&data, 0) != round;
            shmem_clear_lock(lock);
        }
        shmem_barrier_all();
    }
    if (stale)
        printf("FAIL got %d stale reads in %d, wanted 0\n", stale, ROUNDS);
    else if (me == 0)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return stale != 0;
}
