/* shmem_test and shmem_wait_until on uint32_t, uint64_t, size_t and ptrdiff_t.
 * Right: they compare as C does, and a wait lasts until its condition holds.
 *
 * fix: shmem-wait-fixed-width
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * bare rank: 1
 * fails by: wrong-result
 * fails on: oshmem-4.1.6
 * healthy on: debian-oshmem
 * also healthy on: oshmem-5.0.11
 */
#include "shmem_compare.h"

#include <shmem.h>

DEFINE_CHECK(uint32, uint32_t, 0x7ffffff0, BEFORE_4_1_5 ? 1 : -1)
DEFINE_CHECK(uint64, uint64_t, 0x100000005, BEFORE_4_1_5 ? 1 : -1)
DEFINE_CHECK(size, size_t, 0x100000005, BEFORE_4_1_5 ? 1 : -1)
DEFINE_CHECK(ptrdiff, ptrdiff_t, 0x100000005, BEFORE_4_1_5 ? 1 : -1)

int main(void)
{
    shmem_init();
    check_uint32();
    check_uint64();
    check_size();
    check_ptrdiff();
    return conclude();
}
