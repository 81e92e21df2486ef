/* Each PE writes into its neighbour's block as soon as shmem_calloc returns, which
 * is allowed because the call ends with a barrier. 40 rounds of 8 MiB.
 * Right: no written value is lost to the neighbour's zeroing.
 *
 * fix: shmem-calloc-race
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * tries: 10
 * fails by: wrong-result
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1 oshmem-4.1.6 oshmem-5.0.11
 */
#include <shmem.h>
#include <stdio.h>

int main(void)
{
    enum { ROUNDS = 40, COUNT = 1 << 20 };
    static int lost;
    shmem_init();
    int me = shmem_my_pe(), next = (me + 1) % shmem_n_pes();
    for (long round = 1; round <= ROUNDS; round++) {
        long *block = shmem_calloc(COUNT, sizeof *block);
        if (!block) {
            puts("SETUP symmetric heap too small");
            shmem_global_exit(2);
            return 2;
        }
        shmem_long_p(&block[COUNT - 1], round, next);
        shmem_barrier_all();
        if (block[COUNT - 1] != round)
            shmem_int_atomic_inc(&lost, 0);
        shmem_free(block);
    }
    shmem_barrier_all();
    if (me == 0 && lost)
        printf("FAIL got %d lost values in %d rounds, wanted 0\n", lost, ROUNDS);
    else if (me == 0)
        puts("PASS");
    fflush(stdout);
    shmem_finalize();
    return lost != 0;
}
