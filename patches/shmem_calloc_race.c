/* shmem_calloc zeroes its block after the allocation's barrier, and so erases what faster PEs have
 * put there already. Zeroing inside the allocator, before that barrier, needs no second one. */
#include "calls/shmem.h"
#include "shim/abi/shmem_modules.h"
#include "shim/fix.h"

#include <string.h>

extern const struct fix shmem_calloc_race;

static struct shmem_entries behind;
static PER_THREAD bool wants_zeros;

static int allocate(size_t size, void **block)
{
    const int error = behind.allocate(size, block);
    if (wants_zeros && error == SHMEM_MODULE_SUCCESS && *block)
        memset(*block, 0, size);
    return error;
}

static void *zero_before_the_barrier(size_t count, size_t size)
{
    if (count == 0 || size == 0 || count > SIZE_MAX / size)
        return real_shmem_calloc(count, size);
    fix_engage(&shmem_calloc_race);
    wants_zeros = true;
    void *block = real_shmem_malloc(count * size);
    wants_zeros = false;
    return block;
}

static void interpose(void)
{
    shmem_modules_interpose(&(struct shmem_entries){.allocate = allocate}, &behind);
}

const struct fix shmem_calloc_race = {
    .id = "shmem-calloc-race",
    .summary = "shmem_calloc erases values that other PEs put into the block as it returns",
    .details = "The block is zeroed before the allocation's own barrier instead of after it. No "
               "barrier is added, so a PE without the preload can take part, though its own block "
               "still has the fault.",
    .calls = "shmem_calloc",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
    .hooks = HOOKS(REPLACE(shmem_calloc, zero_before_the_barrier)),
};
