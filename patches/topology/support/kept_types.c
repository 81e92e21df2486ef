#include "patches/topology/support/kept_types.h"

#include <pthread.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct kept {
    UT_hash_handle hh;
    char cells[];
};

const struct mpi_type_cell *types_keep(const struct mpi_type_cell *types, size_t count)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static struct kept *table;
    const unsigned size = (unsigned)(count * mpi_handle_size());
    struct kept *kept;
    pthread_mutex_lock(&lock);
    HASH_FIND(hh, table, types, size, kept);
    if (!kept && (kept = malloc(sizeof *kept + size))) {
        memcpy(kept->cells, types, size);
        HASH_ADD_KEYPTR(hh, table, kept->cells, size, kept);
    }
    pthread_mutex_unlock(&lock);
    return kept ? (const struct mpi_type_cell *)kept->cells : NULL;
}
