#include "cli/scan/cache.h"

#include "cli/scan/tree.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char magic[] = "glibc-ld.so.cache1.1";

struct header {
    char magic[sizeof magic - 1];
    uint32_t entries;
    uint32_t unused[6];
};

struct entry {
    uint32_t flags;
    uint32_t name, path; /* offsets from the header */
    uint32_t unused[3];
};

struct loader_cache loader_cache_open(const char *root)
{
    struct loader_cache cache = {0};
    char *path = tree_resolve(root, "/etc/ld.so.cache");
    const int descriptor = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
    free(path);
    if (descriptor < 0)
        return cache;

    struct stat status;
    const size_t size = fstat(descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    char *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (mapping == MAP_FAILED)
        return cache;
    cache.mapping = mapping;
    cache.mapped = size;

    /* Before glibc 2.32, a table in an older format comes first. */
    cache.table = memmem(mapping, size, magic, strlen(magic));
    cache.size = cache.table ? size - (size_t)(cache.table - mapping) : 0;
    return cache;
}

void loader_cache_close(struct loader_cache *cache)
{
    if (cache->mapping)
        munmap(cache->mapping, cache->mapped);
}

static const char *text_at(const struct loader_cache *cache, size_t offset)
{
    const bool whole =
        offset < cache->size && memchr(cache->table + offset, 0, cache->size - offset);
    return whole ? cache->table + offset : "";
}

const char *loader_cache_next(const struct loader_cache *cache, const char *name, size_t *cursor)
{
    struct header header;
    struct entry entry;
    if (cache->size < sizeof header)
        return NULL;
    memcpy(&header, cache->table, sizeof header);

    while (*cursor < header.entries && *cursor < (cache->size - sizeof header) / sizeof entry) {
        memcpy(&entry, cache->table + sizeof header + (*cursor)++ * sizeof entry, sizeof entry);
        if (strcmp(text_at(cache, entry.name), name) == 0)
            return text_at(cache, entry.path);
    }
    return NULL;
}
