/* A loop of shmem_test alone, on signed, unsigned and fixed-width types, while another PE stores
 * to the word in static data.
 * Right: the store is seen.
 *
 * fix: shmem-test-progress
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1 oshmem-4.1.6 oshmem-5.0.11
 */
#include "shmem_poll.h"

#include <shmem.h>
#include <stdint.h>

static bool sees(int way)
{
    switch (way) {
    case 0:
        return shmem_long_test(&word, SHMEM_CMP_EQ, 1);
    case 1:
        return shmem_ulong_test((unsigned long *)&word, SHMEM_CMP_GT, 0);
    case 2:
        return shmem_int64_test(&word, SHMEM_CMP_NE, 0);
    default:
        return shmem_size_test((size_t *)&word, SHMEM_CMP_GE, 1);
    }
}

int main(void)
{
    return poll_each_way(4, sees);
}
