/* A get or a fetching atomic on the caller's own memory, or on a neighbour's heap, is a plain load
 * that makes no progress. A PE that polls so never takes the message it is waiting for. */
#include "shim/abi/shmem_modules.h"
#include "shim/fix.h"

extern const struct fix shmem_poll_progress;

/* Rare enough to vanish in the cost of the reads, and a few microseconds in a busy loop. */
enum { READS_PER_PROGRESS = 256 };

static struct shmem_entries behind;
static PER_THREAD unsigned reads;

static void count_read(void)
{
    if (UNLIKELY(++reads % READS_PER_PROGRESS == 0) && fix_engage(&shmem_poll_progress))
        shmem_runtime.progress();
}

static int get(shmem_context context, void *remote, size_t size, void *local, int pe)
{
    count_read();
    return behind.get(context, remote, size, local, pe);
}

static int compare_swap(shmem_context context, void *remote, void *old, uint64_t condition,
                        uint64_t value, size_t size, int pe)
{
    count_read();
    return behind.compare_swap(context, remote, old, condition, value, size, pe);
}

#define COUNTED(name)                                                                            \
    static int name(shmem_context context, void *remote, void *old, uint64_t value, size_t size, \
                    int pe)                                                                      \
    {                                                                                            \
        count_read();                                                                            \
        return behind.name(context, remote, old, value, size, pe);                               \
    }

COUNTED(fetch_add)
COUNTED(fetch_and)
COUNTED(fetch_or)
COUNTED(fetch_xor)
COUNTED(swap)

static void interpose(void)
{
    const struct shmem_entries ours = {
        .get = get,
        .compare_swap = compare_swap,
        .fetch_add = fetch_add,
        .fetch_and = fetch_and,
        .fetch_or = fetch_or,
        .fetch_xor = fetch_xor,
        .swap = swap,
    };
    shmem_modules_interpose(&ours, &behind);
}

const struct fix shmem_poll_progress = {
    .id = "shmem-poll-progress",
    .summary = "a loop of shmem_atomic_fetch, shmem_g or shmem_test_lock never sees a store to "
               "static data",
    .details = "Every 256th get or fetching atomic of a thread makes progress. A loop that reads "
               "the word without calling the library cannot be helped.",
    .calls = "shmem_atomic_fetch shmem_atomic_fetch_add shmem_atomic_swap "
             "shmem_atomic_compare_swap shmem_g shmem_get shmem_test_lock",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = {{LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}},
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
