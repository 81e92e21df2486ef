#include "calls/shmem.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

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

static const char *interpose(void)
{
    shmem_modules_interpose(&(struct shmem_entries){.allocate = allocate}, &behind);
    return NULL;
}

const struct fix shmem_calloc_race = {
    .id = "shmem-calloc-race",
    .summary = "shmem_calloc erases values that other PEs have already put into the block",
    .cause = "shmem_calloc fills its block with zeros after the allocation's barrier, when faster "
             "PEs have already returned.",
    .repair = "The block is filled before that barrier. No barrier is added, so a bare PE can "
              "take part.",
    .limits = "The block of a bare PE still has the fault.",
    .calls = "shmem_calloc",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
    .hooks = HOOKS(INSTEAD_OF(shmem_calloc, zero_before_the_barrier)),
};
