#include "calls/shmem.h"
#include "shim/catalogue/fix.h"

extern const struct fix shmem_sync_symbol;

static int by_its_new_name(struct shmem_sync_call *call, const struct step *next)
{
    if (!shmem_has(shmem_sync_deprecated) || !fix_engage(&shmem_sync_symbol))
        return pass_on(call, next);
    real_shmem_sync_deprecated(call->first, call->log_stride, call->size, call->work);
    return 0;
}

const struct fix shmem_sync_symbol = {
    .id = "shmem-sync-symbol",
    .summary = "A program that was built with Open MPI 4 stops with an undefined symbol shmem_sync",
    .cause = "Open MPI 5.0 renamed the function to shmem_sync_deprecated, and kept the library's "
             "soname.",
    .repair = "mpimend exports the old name, and calls the new one.",
    .calls = "shmem_sync",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(5, 0, 0)}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(shmem_sync, by_its_new_name)),
};
