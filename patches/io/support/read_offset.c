#include "patches/io/support/read_offset.h"

#include "shim/libraries/abi/ompio.h"
#include "shim/libraries/abi/romio.h"

#include <pthread.h>
#include <stdatomic.h>

/* Each driver of ROMIO has a table of its own, and so has each fcoll component of ompio. */
static struct replaced {
    any_fn *entry;
    _Atomic(any_fn) original;
} replaced[32];
static atomic_size_t replaced_count;

static _Atomic(ompio_position *) position_in_ompio;
static atomic_size_t table_in_ompio; /* the offset of a file's pointer to it */
static PER_THREAD struct offset_listener *listening;

static struct replaced *find(const any_fn *entry)
{
    for (size_t i = 0; i < replaced_count; i++)
        if (replaced[i].entry == entry)
            return &replaced[i];
    return NULL;
}

static bool replace(any_fn *entry, any_fn function)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (__atomic_load_n(entry, __ATOMIC_ACQUIRE) == function)
        return true;
    pthread_mutex_lock(&lock);
    struct replaced *known = find(entry);
    if (!known && replaced_count < COUNT_OF(replaced)) {
        known = &replaced[replaced_count];
        known->entry = entry;
        replaced_count++;
    }
    if (known && *entry != function) {
        known->original = *entry;
        __atomic_store_n(entry, function, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
    return known;
}

static void tell(mpi_offset offset)
{
    struct offset_listener *const listener = listening;
    listening = NULL;
    listener->hear(listener, offset);
}

#define HEAR_ROMIO(name, index)                                                             \
    static void name(struct romio_file *file, void *buffer, intptr_t count, intptr_t type,  \
                     int pointer, int64_t offset, void *status, int *error)                 \
    {                                                                                       \
        romio_read *const original = (romio_read *)find(&file->functions[index])->original; \
        if (listening && pointer == ROMIO_EXPLICIT_OFFSET)                                  \
            tell(offset);                                                                   \
        original(file, buffer, count, type, pointer, offset, status, error);                \
    }

HEAR_ROMIO(hear_strided, ROMIO_READ_STRIDED)
HEAR_ROMIO(hear_collective, ROMIO_READ_COLLECTIVE)

static bool enter_romio(const struct romio_file *file)
{
    const struct object *library = &library_of(API_MPI)->object;
    if (file->cookie != ROMIO_FILE_COOKIE || !object_holds(library, (uintptr_t)file->functions))
        return false;
    return replace(&file->functions[ROMIO_READ_STRIDED], (any_fn)hear_strided) &&
           replace(&file->functions[ROMIO_READ_COLLECTIVE], (any_fn)hear_collective);
}

static int hear_ompio(struct ompio_file *file, void *buffer, intptr_t count, void *type,
                      void *status)
{
    const any_fn *table = *(any_fn **)((char *)file + table_in_ompio);
    ompio_read_all *const original = (ompio_read_all *)find(&table[OMPIO_READ_ALL])->original;
    int64_t offset;
    if (listening && position_in_ompio(file, &offset) == MPI_SUCCESS)
        tell(offset);
    return original(file, buffer, count, type, status);
}

/* The components are loaded anew with each start of the library. */
static bool enter_ompio(struct ompio_file *file)
{
    struct ompio_state *const state = file ? ompio_state_of(file) : NULL;
    if (!state || !state->fcoll_module)
        return false;
    if (state->fcoll_module[OMPIO_READ_ALL] == (any_fn)hear_ompio)
        return true;
    table_in_ompio = (size_t)((char *)&state->fcoll_module - (char *)file);
    position_in_ompio =
        (ompio_position *)library_component_symbol("mca_common_ompio_file_get_position");
    return position_in_ompio && replace(&state->fcoll_module[OMPIO_READ_ALL], (any_fn)hear_ompio);
}

bool read_offset_listen(mpi_file file, struct offset_listener *listener)
{
    const struct library *library = library_of(API_MPI);
    const bool can = library_is(library, LIBRARY_OPEN_MPI)
                         ? library->version >= VERSION(4, 1, 0) && !library->is_debug_build &&
                               enter_ompio(ompio_file_of(file))
                         : enter_romio((const struct romio_file *)file);
    listening = can ? listener : NULL;
    return can;
}

void read_offset_stop(void)
{
    listening = NULL;
}
