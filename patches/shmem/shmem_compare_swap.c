#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

#include <string.h>

extern const struct fix shmem_compare_swap;

static struct shmem_entries behind;

static int give_room(shmem_context context, void *remote, void *old, uint64_t condition,
                     uint64_t value, size_t size, int pe)
{
    if (size != sizeof(uint32_t) || !fix_engage(&shmem_compare_swap))
        return behind.compare_swap(context, remote, old, condition, value, size, pe);
    uint64_t room = 0;
    const int error = behind.compare_swap(context, remote, &room, condition, value, size, pe);
    memcpy(old, &room, sizeof(uint32_t));
    return error;
}

static const char *interpose(void)
{
    shmem_modules_interpose(&(struct shmem_entries){.compare_swap = give_room}, &behind);
    return NULL;
}

const struct fix shmem_compare_swap = {
    .id = "shmem-compare-swap",
    .summary = "A compare-and-swap on a 32-bit word overwrites the caller's stack",
    .cause = "The UCX component always writes 8 bytes to the result, which for a 32-bit word is a "
             "variable of 4 bytes.",
    .repair = "The component is given 8 bytes for its result. This covers the typed, context, "
              "deprecated and Fortran functions. The operation is still the library's own atomic.",
    .calls = "shmem_int_atomic_compare_swap shmem_uint_atomic_compare_swap "
             "shmem_ctx_int_atomic_compare_swap shmem_ctx_uint_atomic_compare_swap "
             "shmem_int_cswap shmemx_int32_cswap",
    .upstream = "https://github.com/open-mpi/ompi/issues/11257",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 5)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
