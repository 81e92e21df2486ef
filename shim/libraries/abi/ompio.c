#include "shim/libraries/abi/ompio.h"

#include "shim/libraries/abi/opal_convertor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

static _Atomic(struct ompio_module *) posix_module;
static atomic_size_t unloads_when_found;

static struct ompio_module *find_posix_module(void)
{
    const size_t unloads = objects_unloaded();
    if (unloads_when_found == unloads && posix_module)
        return posix_module;

    /* The table is static. The component gives it for any file, of which it reads only the kind. */
    typedef struct ompio_module *query_fn(const void *file, int *priority);
    const struct ompio_state no_file[2] = {0};
    const uintptr_t query = library_component_symbol("mca_fbtl_posix_component_file_query");
    int priority;
    struct ompio_module *const module = query ? ((query_fn *)query)(no_file, &priority) : NULL;
    if (module) {
        posix_module = module;
        unloads_when_found = unloads;
    }
    return module;
}

/* Several fixes may stand in one entry, each calling the one before. */
enum { MOST_REPLACEMENTS = 4 };
struct replacements {
    any_fn functions[MOST_REPLACEMENTS];
    size_t count;
};

static bool may_add(struct replacements *made, any_fn present, any_fn function)
{
    if (made->count && made->functions[made->count - 1] != present)
        made->count = 0; /* the component has been loaded anew */
    for (size_t i = 0; i < made->count; i++)
        if (made->functions[i] == function)
            return false;
    return present && made->count < MOST_REPLACEMENTS;
}

void ompio_replace(enum ompio_entry entry, any_fn function, any_fn *original)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct replacements made[OMPIO_IPWRITEV + 1];
    struct ompio_module *module = find_posix_module();
    pthread_mutex_lock(&lock);
    if (module && may_add(&made[entry], module->entries[entry], function)) {
        made[entry].functions[made[entry].count++] = function;
        *original = module->entries[entry];
        __atomic_store_n(&module->entries[entry], function, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
}

bool ompio_serves(const void *handle)
{
    static const char name[] = "ompio";
    static atomic_size_t last_place;
    if (memcmp((const char *)handle + last_place, name, sizeof name) == 0)
        return true;
    const char *found = memmem(handle, OMPI_FILE_NAME_REACH, name, sizeof name);
    if (found)
        last_place = (size_t)(found - (const char *)handle);
    return found;
}

struct ompio_file *ompio_file_of(const void *handle)
{
    if (!ompio_serves(handle) || !find_posix_module())
        return NULL;
    const size_t size = ((const struct opal_object *)handle)->class->size;
    struct ompio_file *const file = ((struct ompio_file *const *)((const char *)handle + size))[-1];
    return file && file->handle == handle ? file : NULL;
}

/* The struct gained a pointer before these fields in 4.1.3, so its pre-releases come both ways. */
struct ompio_state *ompio_state_of(struct ompio_file *file)
{
    for (size_t missing = 0; missing <= sizeof(char *); missing += sizeof(char *)) {
        struct ompio_state *state =
            (struct ompio_state *)((char *)file + OMPIO_STATE_OFFSET - missing);
        if (state->fbtl_module == posix_module)
            return state;
    }
    return NULL;
}
