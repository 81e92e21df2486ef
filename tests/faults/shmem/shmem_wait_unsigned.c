/* shmem_test and shmem_wait_until on each unsigned type, with words whose top bit is set.
 * Right: they compare as C does, and a wait lasts until its condition holds.
 *
 * fix: shmem-wait-unsigned
 * ranks: 2
 * environment: OMPI_MCA_opal_common_ucx_opal_mem_hooks=0
 * bare rank: 1
 * fails by: wrong-result
 * fails on: debian-oshmem
 * also fails on: oshmem-4.1.1
 * healthy on: oshmem-4.1.6
 * also healthy on: oshmem-5.0.11
 */
#include "shmem_compare.h"

#include <shmem.h>

DEFINE_CHECK(ushort, unsigned short, 0xfff0, -1)
DEFINE_CHECK(uint, unsigned, 0xfffffff0, -1)
DEFINE_CHECK(ulong, unsigned long, 0xfffffffffffffff0, -1)
DEFINE_CHECK(ulonglong, unsigned long long, 0xfffffffffffffff0, -1)
DEFINE_CHECK(uint32, uint32_t, 0xfffffff0, -1)
DEFINE_CHECK(uint64, uint64_t, 0xfffffffffffffff0, -1)
DEFINE_CHECK(size, size_t, 0xfffffffffffffff0, -1)

int main(void)
{
    shmem_init();
    check_ushort();
    check_uint();
    check_ulong();
    check_ulonglong();
    if (BEFORE_4_1_5) {
        check_uint32();
        check_uint64();
        check_size();
    }
    return conclude();
}
