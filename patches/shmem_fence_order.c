/* Before UCX 1.16 a fence orders operations within each transport, and not between two. A PE
 * reaches a neighbour's heap by plain stores and its static data by messages or through the NIC,
 * so a store to the heap overtakes the fence.
 *
 * UCX 1.16 waits inside ucp_worker_fence. That would deadlock here: a context's worker needs the
 * neighbour's default worker to answer, which only OpenSHMEM's own quiet keeps going. */
#include "calls/shmem.h"
#include "shim/abi/shmem_modules.h"
#include "shim/fix.h"
#include "shim/settings.h"

#include <stdatomic.h>
#include <string.h>

extern const struct fix shmem_fence_order;

static struct shmem_entries behind;
static struct object executable;
static const void *heap; /* NULL if it is not where the site asked for it */

/* Stores that may be overtaken. Those of created contexts are not told apart. */
static atomic_ulong issued, completed;
static atomic_bool issued_elsewhere;

static void note_static_store(shmem_context context, int pe)
{
    if (heap && !real_shmem_ptr(heap, pe))
        return;
    if (context == *shmem_runtime.default_context)
        issued++;
    else if (!issued_elsewhere)
        issued_elsewhere = true;
}

/* A store is noted once it is under way, so that another thread's fence counts only what its quiet
 * will wait for. Two functions, so that a store to the heap costs a comparison and a jump. */
#define NOTED(name, parameters, arguments)                           \
    __attribute__((noinline)) static int name##_to_static parameters \
    {                                                                \
        const int error = behind.name arguments;                     \
        note_static_store(context, pe);                              \
        return error;                                                \
    }                                                                \
    static int name parameters                                       \
    {                                                                \
        if (UNLIKELY(object_holds(&executable, (uintptr_t)remote)))  \
            return name##_to_static arguments;                       \
        return behind.name arguments;                                \
    }

/* All that return before they are done. An atomic set is a swap, and waits. */
NOTED(put, COPY_PARAMETERS, COPY_ARGUMENTS)
NOTED(put_nbi, COPY_NBI_PARAMETERS, COPY_NBI_ARGUMENTS)
NOTED(add, UPDATE_PARAMETERS, UPDATE_ARGUMENTS)
NOTED(bit_and, UPDATE_PARAMETERS, UPDATE_ARGUMENTS)
NOTED(bit_or, UPDATE_PARAMETERS, UPDATE_ARGUMENTS)
NOTED(bit_xor, UPDATE_PARAMETERS, UPDATE_ARGUMENTS)

static int fence(shmem_context context)
{
    const bool is_default = context == *shmem_runtime.default_context;
    const unsigned long stores = issued;
    if (!(is_default ? stores != completed : issued_elsewhere) || !fix_engage(&shmem_fence_order))
        return behind.fence(context);
    const int error = behind.quiet(context);
    if (is_default)
        completed = stores;
    return error;
}

/* Also true while no UCX is loaded: Open MPI 4 loads it only as it starts. */
static bool fence_may_be_weak(const struct library *library)
{
    (void)library;
    struct object object;
    for (size_t order = 1; object_in_order(order, &object); order++) {
        if (!strstr(object_file_name(&object), "libucp"))
            continue;
        const uintptr_t version = scope_find(object_scope(&object), "ucp_get_version_string", "");
        if (version)
            return version_parse(((const char *(*)(void))version)()) < VERSION(1, 16, 0);
    }
    return true;
}

static void interpose(void)
{
    if (!fence_may_be_weak(NULL) && settings_toggle(&shmem_fence_order) != TOGGLE_ON)
        return;
    const struct shmem_entries ours = {
        .put = put,
        .put_nbi = put_nbi,
        .add = add,
        .bit_and = bit_and,
        .bit_or = bit_or,
        .bit_xor = bit_xor,
        .fence = fence,
    };
    object_in_order(0, &executable);
    heap = shmem_heap_find().start;
    shmem_modules_interpose(&ours, &behind);
}

const struct fix shmem_fence_order = {
    .id = "shmem-fence-order",
    .summary = "a store to the heap overtakes shmem_fence and an earlier store to static data",
    .details = "The fault needs UCX before 1.16, and two PEs that share memory. A fence becomes a "
               "quiet when a put or atomic to such a neighbour's static data came before it. Other "
               "fences stay as cheap as they were.",
    .calls = "shmem_fence shmem_ctx_fence",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .probe = fence_may_be_weak,
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
