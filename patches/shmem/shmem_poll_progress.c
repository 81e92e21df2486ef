#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

#include <time.h>

extern const struct fix shmem_poll_progress;

/* Progress costs as much as dozens of reads, so a busy loop makes it rarely. A loop that sleeps
 * would then wait for minutes, and is found by the clock. */
enum { READS_PER_PROGRESS = 4096, READS_PER_LOOK_AT_CLOCK = 32 };

static struct shmem_entries behind;
static PER_THREAD unsigned reads;
static PER_THREAD long last_tick;

static void progress_if_due(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    if (reads % READS_PER_PROGRESS != 0 && now.tv_nsec == last_tick)
        return;
    last_tick = now.tv_nsec;
    if (fix_engage(&shmem_poll_progress))
        shmem_runtime.progress();
}

/* Two functions, so that the usual way is a count and a jump. */
#define COUNTED(name, parameters, arguments)                              \
    __attribute__((noinline)) static int name##_after_progress parameters \
    {                                                                     \
        progress_if_due();                                                \
        return behind.name arguments;                                     \
    }                                                                     \
    static int name parameters                                            \
    {                                                                     \
        if (UNLIKELY(++reads % READS_PER_LOOK_AT_CLOCK == 0))             \
            return name##_after_progress arguments;                       \
        return behind.name arguments;                                     \
    }

COUNTED(get, COPY_PARAMETERS, COPY_ARGUMENTS)
COUNTED(compare_swap, COMPARE_PARAMETERS, COMPARE_ARGUMENTS)
COUNTED(fetch_add, FETCH_PARAMETERS, FETCH_ARGUMENTS)
COUNTED(fetch_and, FETCH_PARAMETERS, FETCH_ARGUMENTS)
COUNTED(fetch_or, FETCH_PARAMETERS, FETCH_ARGUMENTS)
COUNTED(fetch_xor, FETCH_PARAMETERS, FETCH_ARGUMENTS)
COUNTED(swap, FETCH_PARAMETERS, FETCH_ARGUMENTS)

static const char *interpose(void)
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
    return NULL;
}

const struct fix shmem_poll_progress = {
    .id = "shmem-poll-progress",
    .summary = "A loop of shmem_atomic_fetch, shmem_g or shmem_test_lock never sees a store to "
               "static data",
    .cause = "A get or a fetching atomic on the same node is a plain load, and makes no progress. "
             "So the PE never takes in the message that it waits for.",
    .repair = "These calls make progress once in 4,096 calls of a thread, or once in 32 if the "
              "calls come slowly.",
    .limits = "A loop that reads the word without calling the library is not mended.",
    .calls = "shmem_atomic_fetch shmem_atomic_fetch_add shmem_atomic_swap "
             "shmem_atomic_compare_swap shmem_g shmem_get shmem_test_lock",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
