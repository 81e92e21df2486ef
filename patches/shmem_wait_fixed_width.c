/* A backport gave uint32_t, uint64_t, size_t and ptrdiff_t type codes of their own, but not the
 * cases for them. The wait returns at once, and the test returns an uninitialised value. */
#include "calls/shmem.h"
#include "shim/fix.h"

extern const struct fix shmem_wait_fixed_width;

/* The wait and the test of the basic type that these are other names for. */
#define AS_BASIC_TYPE(name, type)                                                 \
    static void wait_##name(volatile __typeof__(type) *word, int cmp, type value) \
    {                                                                             \
        fix_engage(&shmem_wait_fixed_width);                                      \
        real_shmem_##name##_wait_until(word, cmp, value);                         \
    }                                                                             \
    static int test_##name(volatile __typeof__(type) *word, int cmp, type value)  \
    {                                                                             \
        fix_engage(&shmem_wait_fixed_width);                                      \
        return real_shmem_##name##_test(word, cmp, value);                        \
    }

AS_BASIC_TYPE(uint, unsigned)
AS_BASIC_TYPE(ulong, unsigned long)
AS_BASIC_TYPE(long, long)

const struct fix shmem_wait_fixed_width = {
    .id = "shmem-wait-fixed-width",
    .summary = "shmem_wait_until on uint32_t, uint64_t, size_t or ptrdiff_t does not wait",
    .details = "shmem_test on those types returns garbage as well. Both go to the library's "
               "function for the basic type of the same width and sign.",
    .calls = "shmem_uint32_wait_until shmem_uint64_wait_until shmem_size_wait_until "
             "shmem_ptrdiff_wait_until shmem_uint32_test shmem_uint64_test shmem_size_test "
             "shmem_ptrdiff_test",
    .upstream = "https://github.com/open-mpi/ompi/commit/ffc3af4456",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 1, 5), .fixed_in = VERSION(5, 0, 0)}),
    .hooks =
        HOOKS(REPLACE(shmem_uint32_wait_until, wait_uint), REPLACE(shmem_uint32_test, test_uint),
              REPLACE(shmem_uint64_wait_until, wait_ulong), REPLACE(shmem_uint64_test, test_ulong),
              REPLACE(shmem_size_wait_until, wait_ulong), REPLACE(shmem_size_test, test_ulong),
              REPLACE(shmem_ptrdiff_wait_until, wait_long), REPLACE(shmem_ptrdiff_test, test_long)),
};
