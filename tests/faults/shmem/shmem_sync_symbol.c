/* The function shmem_sync, as a program calls it that was built with Open MPI 4. The weak
 * declaration stands for that older header. Right: it exists, and no PE leaves it before all have
 * entered.
 *
 * fix: shmem-sync-symbol
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * fails by: wrong-result crash
 * fails on: oshmem-5.0.11
 * also idle on: debian-oshmem
 */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

extern void old_sync(int first, int log_stride, int size, long *work) __asm__("shmem_sync")
    __attribute__((weak));

int main(void)
{
    static long work[SHMEM_BARRIER_SYNC_SIZE];
    static int arrived;
    for (int i = 0; i < SHMEM_BARRIER_SYNC_SIZE; i++)
        work[i] = SHMEM_SYNC_VALUE;
    shmem_init();
    const int me = shmem_my_pe(), all = shmem_n_pes();
    shmem_barrier_all();
    usleep(me ? 20000 : 0);
    shmem_int_atomic_inc(&arrived, 0);
    shmem_quiet();
    if (old_sync)
        old_sync(0, 0, all, work);
    const int is_right = old_sync && arrived == all;
    if (me == 0)
        puts(is_right ? "PASS" : old_sync ? "FAIL a PE is missing" : "FAIL there is no shmem_sync");
    fflush(stdout);
    shmem_finalize();
    return 0;
}
