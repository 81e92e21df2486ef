#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

extern const struct fix shmem_context_threads;

/* The library reuses a destroyed context only for a request that has an option in common with it,
 * and frees none. This option, which means nothing to it, keeps ours reusable. */
enum { CONTEXT_WITH_LOCK = 1 << 30 };

static struct shmem_entries behind;
static long unsafe_options;

static int create_with_lock(long options, shmem_context *context)
{
    const bool is_left_alone = options & CONTEXT_PRIVATE & ~unsafe_options;
    if (!is_left_alone && (options & unsafe_options) && fix_engage(&shmem_context_threads))
        options = CONTEXT_WITH_LOCK;
    return behind.create_context(options, context);
}

static const char *interpose(void)
{
    if (*shmem_runtime.thread_level != THREADS_MULTIPLE)
        return NULL;
    /* Since 4.0.3 other threads keep away from a private context. */
    const bool private_too = library_of(API_SHMEM)->version < VERSION(4, 0, 3);
    unsafe_options = CONTEXT_SERIALIZED | (private_too ? CONTEXT_PRIVATE : 0);
    shmem_modules_interpose(&(struct shmem_entries){.create_context = create_with_lock}, &behind);
    return NULL;
}

const struct fix shmem_context_threads = {
    .id = "shmem-context-threads",
    .summary = "A SHMEM_CTX_SERIALIZED context crashes a program that has several threads",
    .cause = "Such a context gets a UCX worker without a lock. But every waiting thread makes "
             "progress on that worker, even while its owner uses it. In Open MPI 4.0.2 the same "
             "is true of SHMEM_CTX_PRIVATE.",
    .repair = "Under SHMEM_THREAD_MULTIPLE, such a context is created with a lock.",
    .calls = "shmem_ctx_create",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 2)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
