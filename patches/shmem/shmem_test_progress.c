#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/shmem_modules.h"

extern const struct fix shmem_test_progress;

static struct shmem_entries behind;

static int progress_unless_true(void *word, int comparison, void *value, int type, int *holds)
{
    const int error = behind.test(word, comparison, value, type, holds);
    if (!*holds && fix_engage(&shmem_test_progress))
        shmem_runtime.progress();
    return error;
}

static const char *interpose(void)
{
    shmem_modules_interpose(&(struct shmem_entries){.test = progress_unless_true}, &behind);
    return NULL;
}

const struct fix shmem_test_progress = {
    .id = "shmem-test-progress",
    .summary = "A loop of shmem_test never sees a store to static data",
    .cause = "shmem_test only reads its word. UCX delivers a store to static data, and any store "
             "over TCP, as a message that the target must take in.",
    .repair = "A test that is false makes progress once, for every type.",
    .calls = "shmem_test",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0)}),
    .prepare = shmem_modules_find,
    .after_start = interpose,
};
