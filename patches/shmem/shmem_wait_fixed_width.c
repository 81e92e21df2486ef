#include "calls/shmem.h"
#include "shim/catalogue/fix.h"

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
    .cause = "A backport gave these types codes of their own, but no code that handles them. The "
             "wait returns at once, and shmem_test returns an uninitialised value.",
    .repair = "The wait and the test use the library's function for the basic type of the same "
              "width and sign.",
    .calls = "shmem_uint32_wait_until shmem_uint64_wait_until shmem_size_wait_until "
             "shmem_ptrdiff_wait_until shmem_uint32_test shmem_uint64_test shmem_size_test "
             "shmem_ptrdiff_test",
    .upstream = "https://github.com/open-mpi/ompi/commit/ffc3af4456",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 1, 5), .fixed_in = VERSION(5, 0, 0)}),
    .hooks = HOOKS(
        INSTEAD_OF(shmem_uint32_wait_until, wait_uint), INSTEAD_OF(shmem_uint32_test, test_uint),
        INSTEAD_OF(shmem_uint64_wait_until, wait_ulong), INSTEAD_OF(shmem_uint64_test, test_ulong),
        INSTEAD_OF(shmem_size_wait_until, wait_ulong), INSTEAD_OF(shmem_size_test, test_ulong),
        INSTEAD_OF(shmem_ptrdiff_wait_until, wait_long), INSTEAD_OF(shmem_ptrdiff_test, test_long)),
};
