/* shmem_test only reads its word. UCX delivers a store to static data, and any store over TCP, as
 * a message that the target must take, so a loop of tests never sees it. */
#include "shim/abi/shmem_modules.h"
#include "shim/fix.h"

extern const struct fix shmem_test_progress;

static struct shmem_entries behind;

static int progress_unless_true(void *word, int comparison, void *value, int type, int *holds)
{
    const int error = behind.test(word, comparison, value, type, holds);
    if (!*holds && fix_engage(&shmem_test_progress))
        shmem_runtime.progress();
    return error;
}

static void interpose(void)
{
    shmem_modules_interpose(&(struct shmem_entries){.test = progress_unless_true}, &behind);
}

const struct fix shmem_test_progress = {
    .id = "shmem-test-progress",
    .summary = "a loop of shmem_test never sees a store to static data",
    .details = "A test that comes out false now makes progress once, as each round of a wait "
               "does. This holds for every type.",
    .calls = "shmem_test",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
