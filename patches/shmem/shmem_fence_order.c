/* A store to static data is a message that its target must take in, so a sender cannot wait for it
 * without waiting for that PE. It only sees the message off. The target takes in its messages
 * whenever the library tells it what a word of its heap holds. */
#include "calls/shmem.h"
#include "patches/shmem/support/ucx_worker.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"
#include "shim/settings/settings.h"

#include <stdatomic.h>

extern const struct fix shmem_fence_order;

/* A neighbour's queue holds 64 messages of 8 KiB, from all senders. The short patience is enough
 * for a NIC, which needs nothing of the target. The long one is for stores that may not fit the
 * queue. */
enum {
    MESSAGE_BYTES = 8192,
    MOST_QUEUED = 32,
    SHORT_PATIENCE_NS = 50000,
    LONG_PATIENCE_NS = 1000000000
};

static struct shmem_entries behind;
static struct object executable;
static struct shmem_heap heap;
static int my_pe;

/* Of the default context, and of all others, which are not told apart. */
static struct traffic {
    atomic_bool has_stores; /* that may be overtaken */
    atomic_size_t queued;   /* messages of calls that return before they have left */
} traffic[2];

static struct traffic *traffic_of(shmem_context context)
{
    return &traffic[context != *shmem_runtime.default_context];
}

static void note_static_store(shmem_context context, int pe, size_t messages)
{
    if (heap.start && !real_shmem_ptr(heap.start, pe))
        return;
    traffic_of(context)->queued += messages;
    traffic_of(context)->has_stores = true;
}

/* Two functions, so that a store to the heap costs a comparison and a jump. */
#define NOTED(name, parameters, arguments, messages)                 \
    __attribute__((noinline)) static int name##_to_static parameters \
    {                                                                \
        const int error = behind.name arguments;                     \
        note_static_store(context, pe, messages);                    \
        return error;                                                \
    }                                                                \
    static int name parameters                                       \
    {                                                                \
        if (UNLIKELY(object_holds(&executable, (uintptr_t)remote)))  \
            return name##_to_static arguments;                       \
        return behind.name arguments;                                \
    }

/* All that return before they are done. An atomic set is a swap, and waits. */
NOTED(put, COPY_PARAMETERS, COPY_ARGUMENTS, 0)
NOTED(put_nbi, COPY_NBI_PARAMETERS, COPY_NBI_ARGUMENTS, size / MESSAGE_BYTES + 1)
NOTED(add, UPDATE_PARAMETERS, UPDATE_ARGUMENTS, 1)
NOTED(bit_and, UPDATE_PARAMETERS, UPDATE_ARGUMENTS, 1)
NOTED(bit_or, UPDATE_PARAMETERS, UPDATE_ARGUMENTS, 1)
NOTED(bit_xor, UPDATE_PARAMETERS, UPDATE_ARGUMENTS, 1)

static int quiet(shmem_context context)
{
    struct traffic *const sent = traffic_of(context);
    const size_t queued = sent->queued;
    const int error = behind.quiet(context);
    if (queued)
        sent->queued = 0;
    return error;
}

static int fence(shmem_context context)
{
    struct traffic *const sent = traffic_of(context);
    /* With threads or several contexts, the flag may stand for stores that this fence does not
     * cover. */
    const bool stays_set = sent != traffic || *shmem_runtime.thread_level == THREADS_MULTIPLE;
    if (sent->has_stores && fix_engage(&shmem_fence_order)) {
        const bool may_overflow = sent->queued > MOST_QUEUED;
        sent->has_stores = stays_set;
        if (ucx_worker_try_quiet(context, may_overflow ? LONG_PATIENCE_NS : SHORT_PATIENCE_NS))
            sent->queued = 0;
        else if (may_overflow && atomic_exchange(&sent->queued, 0))
            fix_give_up(&shmem_fence_order, "a PE has not taken in its data for a second");
    }
    return behind.fence(context);
}

static int after_reading(const void *word, int error)
{
    if (!object_holds(&executable, (uintptr_t)word) && ucx_worker_drain())
        fix_engage(&shmem_fence_order);
    return error;
}

static int wait(void *word, int comparison, void *value, int type)
{
    return after_reading(word, behind.wait(word, comparison, value, type));
}

static int test(void *word, int comparison, void *value, int type, int *holds)
{
    const int error = behind.test(word, comparison, value, type, holds);
    return *holds ? after_reading(word, error) : error;
}

#define READING(name, parameters, arguments)                         \
    __attribute__((noinline)) static int name##_from_here parameters \
    {                                                                \
        return after_reading(remote, behind.name arguments);         \
    }                                                                \
    static int name parameters                                       \
    {                                                                \
        if (UNLIKELY(pe == my_pe && size <= sizeof(uint64_t)))       \
            return name##_from_here arguments;                       \
        return behind.name arguments;                                \
    }

READING(get, COPY_PARAMETERS, COPY_ARGUMENTS)
READING(compare_swap, COMPARE_PARAMETERS, COMPARE_ARGUMENTS)
READING(fetch_add, FETCH_PARAMETERS, FETCH_ARGUMENTS)
READING(fetch_and, FETCH_PARAMETERS, FETCH_ARGUMENTS)
READING(fetch_or, FETCH_PARAMETERS, FETCH_ARGUMENTS)
READING(fetch_xor, FETCH_PARAMETERS, FETCH_ARGUMENTS)
READING(swap, FETCH_PARAMETERS, FETCH_ARGUMENTS)

/* Also true while no UCX is loaded. */
static bool fence_may_be_weak(const struct library *library)
{
    (void)library;
    return ucx_loaded_version() < VERSION(1, 16, 0);
}

static const char *interpose(void)
{
    if (!ucx_worker_find())
        return ucx_loaded_version() ? "its contexts have a layout that mpimend does not know"
                                    : "it does not run over UCX";
    const struct shmem_entries ours = {.put = put,
                                       .put_nbi = put_nbi,
                                       .add = add,
                                       .bit_and = bit_and,
                                       .bit_or = bit_or,
                                       .bit_xor = bit_xor,
                                       .fence = fence,
                                       .quiet = quiet,
                                       .wait = wait,
                                       .test = test,
                                       .get = get,
                                       .compare_swap = compare_swap,
                                       .fetch_add = fetch_add,
                                       .fetch_and = fetch_and,
                                       .fetch_or = fetch_or,
                                       .fetch_xor = fetch_xor,
                                       .swap = swap};
    object_in_order(0, &executable);
    heap = shmem_heap_find();
    my_pe = real_shmem_my_pe();
    shmem_modules_interpose(&ours, &behind);
    return NULL;
}

const struct fix shmem_fence_order = {
    .id = "shmem-fence-order",
    .summary = "A store to the heap overtakes shmem_fence and an earlier store to static data",
    .cause = "Before UCX 1.16, a fence orders operations only within each transport. A PE reaches "
             "the heap of a PE on the same node by plain stores, but its static data by messages.",
    .repair = "A PE takes in its waiting messages whenever a wait, a test, a get or an atomic "
              "reads a word of its own heap. A fence after a store to static data gives that "
              "store up to 50 microseconds to leave.",
    .limits = "The PE that receives needs the fix. A PE that reads the flag with plain loads is "
              "not mended. If more non-blocking stores are pending than the receiver's queue "
              "holds, the fence waits for up to a second, and then warns.",
    .calls = "shmem_fence shmem_ctx_fence",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .probe = fence_may_be_weak,
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
