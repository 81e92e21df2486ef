/* /etc/ld.so.cache, in which ldconfig lists the system's libraries. */
#pragma once

#include "shim/support/base.h"

struct loader_cache {
    char *mapping;
    size_t mapped;
    const char *table; /* NULL where there is no cache */
    size_t size;
};

struct loader_cache loader_cache_open(const char *root);
void loader_cache_close(struct loader_cache *cache);

/* Each path that it lists for a name, of any architecture. Start with *cursor at 0; NULL ends. */
const char *loader_cache_next(const struct loader_cache *cache, const char *name, size_t *cursor);
