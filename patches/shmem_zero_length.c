/* OpenSHMEM allows null pointers in a put or get of no elements. Open MPI ends the job because the
 * address is not symmetric, and without that check it would crash looking for the address's key.
 * Some 350 functions do so, and all through the same five table entries. */
#include "shim/abi/shmem_modules.h"
#include "shim/fix.h"
#include "shim/log.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

extern const struct fix shmem_zero_length;

static struct shmem_entries behind;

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

static int is_symmetric(const void *address)
{
    if (LIKELY(address))
        return behind.is_symmetric(address);
    return has_a_length(__builtin_return_address(0));
}

static int copy_nothing(size_t size)
{
    if (size > 0) {
        log_fatal("a put or get of %zu bytes has NULL for its symmetric address", size);
        shmem_runtime.abort(-1);
    }
    fix_engage(&shmem_zero_length);
    return SHMEM_MODULE_SUCCESS;
}

static int put(shmem_context context, void *remote, size_t size, void *local, int pe)
{
    return LIKELY(remote) ? behind.put(context, remote, size, local, pe) : copy_nothing(size);
}

static int get(shmem_context context, void *remote, size_t size, void *local, int pe)
{
    return LIKELY(remote) ? behind.get(context, remote, size, local, pe) : copy_nothing(size);
}

static int put_nbi(shmem_context context, void *remote, size_t size, void *local, int pe,
                   void **handle)
{
    return LIKELY(remote) ? behind.put_nbi(context, remote, size, local, pe, handle)
                          : copy_nothing(size);
}

static int get_nbi(shmem_context context, void *remote, size_t size, void *local, int pe,
                   void **handle)
{
    return LIKELY(remote) ? behind.get_nbi(context, remote, size, local, pe, handle)
                          : copy_nothing(size);
}

static void interpose(void)
{
    const struct shmem_entries ours = {
        .is_symmetric = is_symmetric,
        .put = put,
        .get = get,
        .put_nbi = put_nbi,
        .get_nbi = get_nbi,
    };
    shmem_modules_interpose(&ours, &behind);
}

const struct fix shmem_zero_length = {
    .id = "shmem-zero-length",
    .summary = "a put or get of no elements ends the job if its pointers are null",
    .details = "Such a call now does nothing, in its typed, sized, strided, non-blocking and "
               "context forms. A null address with elements still ends the job with a message.",
    .calls = "shmem_put shmem_get shmem_putmem shmem_getmem shmem_put_nbi shmem_get_nbi "
             "shmem_iput shmem_iget",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = {{LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}},
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
