/* Hundreds of functions are affected, all through the same five table entries. */
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"
#include "shim/support/log.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

extern const struct fix shmem_zero_length;

static struct shmem_entries behind;
static struct shmem_heap heap;

/* Atomics, shmem_p and shmem_g have no length, and keep the library's own error. */
static bool has_a_length(const void *caller)
{
    static _Atomic(const void *) last_found;
    if (caller == last_found)
        return true;
    Dl_info function;
    if (!dladdr(caller, &function) || !function.dli_sname ||
        !(strstr(function.dli_sname, "put") || strstr(function.dli_sname, "get")))
        return false;
    last_found = caller;
    return true;
}

/* Every call that names remote memory comes here. Answering for the heap makes up for the detour.
 */
static int is_symmetric(const void *address)
{
    if (LIKELY((uintptr_t)address - (uintptr_t)heap.start < heap.size))
        return true;
    if (LIKELY(address))
        return behind.is_symmetric(address);
    return has_a_length(__builtin_return_address(0));
}

__attribute__((cold, noinline)) static int copy_nothing(size_t size)
{
    if (size > 0) {
        log_fatal("a put or get of %zu bytes has NULL for its symmetric address", size);
        shmem_runtime.abort(-1);
    }
    fix_engage(&shmem_zero_length);
    return SHMEM_MODULE_SUCCESS;
}

#define GUARDED(name, parameters, arguments)                                \
    static int name parameters                                              \
    {                                                                       \
        return LIKELY(remote) ? behind.name arguments : copy_nothing(size); \
    }

GUARDED(put, COPY_PARAMETERS, COPY_ARGUMENTS)
GUARDED(get, COPY_PARAMETERS, COPY_ARGUMENTS)
GUARDED(put_nbi, COPY_NBI_PARAMETERS, COPY_NBI_ARGUMENTS)
GUARDED(get_nbi, COPY_NBI_PARAMETERS, COPY_NBI_ARGUMENTS)

static const char *interpose(void)
{
    const struct shmem_entries ours = {
        .is_symmetric = is_symmetric,
        .put = put,
        .get = get,
        .put_nbi = put_nbi,
        .get_nbi = get_nbi,
    };
    heap = shmem_heap_find();
    shmem_modules_interpose(&ours, &behind);
    return NULL;
}

const struct fix shmem_zero_length = {
    .id = "shmem-zero-length",
    .summary = "A put or get of no elements ends the job if its pointers are null",
    .cause = "OpenSHMEM allows null pointers in such a call. Open MPI ends the job because the "
             "address is not symmetric.",
    .repair = "Such a call does nothing, in its typed, sized, strided, non-blocking and context "
              "forms. A null address with elements still ends the job with a message.",
    .calls = "shmem_put shmem_get shmem_putmem shmem_getmem shmem_put_nbi shmem_get_nbi "
             "shmem_iput shmem_iget",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
