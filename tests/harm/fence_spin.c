/* PE 0 stores to PE 1's static data, fences, and raises a flag in PE 1's heap. PE 1 reads the flag
 * with plain loads, and looks at the data only after a barrier. No fence may wait for PE 1.
 *
 * drives: shmem-fence-order
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * runs on: debian-oshmem
 */
#include <shmem.h>
#include <stdio.h>
#include <unistd.h>

static long data[3];

int main(void)
{
    const long value = 42;
    shmem_init();
    volatile long *flag = shmem_malloc(sizeof *flag);
    *flag = 0;
    shmem_barrier_all();
    if (shmem_my_pe() == 0) {
        usleep(300000);
        shmem_long_p(&data[0], value, 1);
        shmem_fence();
        shmem_long_put_nbi(&data[1], &value, 1, 1);
        shmem_long_atomic_add(&data[2], value, 1);
        shmem_fence();
        shmem_long_p((long *)flag, 1, 1);
    }
    while (shmem_my_pe() == 1 && !*flag)
        usleep(1000);
    shmem_barrier_all();
    if (shmem_my_pe() == 1)
        puts(data[0] + data[1] + data[2] == 3 * value ? "PASS" : "FAIL");
    fflush(stdout);
    shmem_finalize();
}
