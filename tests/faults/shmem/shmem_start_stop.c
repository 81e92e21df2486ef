/* shmem_init, one barrier, shmem_finalize, and nothing else.
 * Right: every PE returns from shmem_finalize and exits 0.
 *
 * fix: shmem-start-stop
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=1
 * fails by: crash
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1
 * healthy on: oshmem-4.1.6
 * also idle on: oshmem-5.0.11
 */
#include <shmem.h>
#include <stdio.h>

int main(void)
{
    shmem_init();
    int me = shmem_my_pe();
    shmem_barrier_all();
    shmem_finalize();
    if (me == 0)
        puts("PASS");
    fflush(stdout);
    return 0;
}
