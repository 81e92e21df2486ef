#include "shim/libraries/abi/ompio.h"

#include <pthread.h>
#include <stdatomic.h>

static size_t state_offset;
static _Atomic(struct ompio_module *) posix_module;

const char *ompio_prepare(const struct library *library)
{
    if (!library_is(library, LIBRARY_OPEN_MPI) || library->version < VERSION(4, 1, 0) ||
        library->version >= VERSION(5, 1, 0))
        return "this fix works only with Open MPI 4.1 and 5.0";
    const bool has_full_name = library->version >= VERSION(4, 1, 3);
    state_offset = OMPIO_STATE_OFFSET - (has_full_name ? 0 : sizeof(char *));
    return NULL;
}

static struct ompio_module *find_posix_module(void)
{
    /* The table is static. The component gives it for any file, of which it reads only the kind. */
    typedef struct ompio_module *query_fn(const void *file, int *priority);
    static const char name[] = "mca_fbtl_posix_component_file_query";
    const struct ompio_state no_file[2] = {0};
    uintptr_t query = search_list_find(search_list_global(), name, "");
    if (!query)
        query = search_list_find(library_of(API_MPI)->search_list, name, "");
    int priority;
    return query ? ((query_fn *)query)(no_file, &priority) : NULL;
}

void ompio_replace(enum ompio_entry entry, any_fn function, any_fn *original)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct ompio_module *module = find_posix_module();
    pthread_mutex_lock(&lock);
    if (module && module->entries[entry] && module->entries[entry] != function) {
        posix_module = module;
        *original = module->entries[entry];
        __atomic_store_n(&module->entries[entry], function, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
}

struct ompio_state *ompio_state_of(struct ompio_file *file)
{
    struct ompio_state *state = (struct ompio_state *)((char *)file + state_offset);
    return state->fbtl_module == posix_module ? state : NULL;
}
