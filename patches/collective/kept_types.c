#include "patches/collective/kept_types.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

struct kept {
    size_t size;
    char cells[];
};

static int compare(const void *left, const void *right)
{
    const struct kept *a = left, *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return memcmp(a->cells, b->cells, a->size);
}

const struct mpi_type_cell *types_keep(const struct mpi_type_cell *types, size_t count)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static void *tree;
    const size_t size = count * mpi_handle_size();
    struct kept *const copy = malloc(sizeof *copy + size);
    if (!copy)
        return NULL;
    copy->size = size;
    memcpy(copy->cells, types, size);

    pthread_mutex_lock(&lock);
    struct kept *const *const node = tsearch(copy, &tree, compare);
    const struct kept *const kept = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    if (kept != copy)
        free(copy);
    return kept ? (const struct mpi_type_cell *)kept->cells : NULL;
}
