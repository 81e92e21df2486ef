/* A PE polls its own static data with a get or a fetching atomic, while another PE stores to it.
 * Right: the store is seen.
 *
 * fix: shmem-poll-progress
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1 oshmem-4.1.6 oshmem-5.0.11
 */
#include "shmem_poll.h"

#include <shmem.h>
#include <unistd.h>

static bool sees(int way)
{
    unsigned long *bits = (unsigned long *)&word;
    switch (way) {
    case 0:
        return shmem_atomic_fetch(&word, 0);
    case 1:
        return shmem_g(&word, 0);
    case 2:
        return shmem_atomic_compare_swap(&word, 1, 2, 0);
    case 3:
        return shmem_atomic_swap(&word, 0, 0);
    case 4:
        return shmem_atomic_fetch_or(bits, 0, 0);
    case 5:
        return shmem_atomic_fetch_and(bits, 1, 0);
    case 6:
        return shmem_atomic_fetch_xor(bits, 0, 0);
    case 7: /* slowly */
        usleep(1000);
        return shmem_atomic_fetch(&word, 0);
    default:
        return shmem_ctx_long_atomic_fetch_add(SHMEM_CTX_DEFAULT, &word, 0, 0);
    }
}

int main(void)
{
    return poll_each_way(9, sees);
}
