#include "shim/loader/object.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

struct search {
    bool (*test)(const struct object *object); /* or NULL, to search by address */
    uintptr_t address;                         /* or 0, to search by order */
    size_t order;
    size_t seen;
    struct object *found;
};

static size_t permanent_objects;

static void describe(const struct dl_phdr_info *info, size_t order, struct object *object)
{
    uintptr_t low = UINTPTR_MAX, high = 0;
    *object = (struct object){.path = info->dlpi_name, .bias = info->dlpi_addr, .order = order};
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        const uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_DYNAMIC)
            object->dynamic = (const ElfW(Dyn) *)start;
        if (segment->p_type != PT_LOAD)
            continue;
        if (start < low)
            low = start;
        if (start + segment->p_memsz > high)
            high = start + segment->p_memsz;
    }
    object->start = low;
    object->size = high > low ? high - low : 0;
}

static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
    struct search *search = data;
    struct object object;
    (void)size;
    describe(info, search->seen++, &object);
    const bool is_it = search->test      ? search->test(&object)
                       : search->address ? object_holds(&object, search->address)
                                         : object.order == search->order;
    if (!is_it)
        return 0;
    *search->found = object;
    return 1;
}

struct census {
    size_t loaded, unloaded;
};

static int count(struct dl_phdr_info *info, size_t size, void *census)
{
    (void)size;
    *(struct census *)census = (struct census){info->dlpi_adds, info->dlpi_subs};
    return 1;
}

static struct census take_census(void)
{
    struct census census = {0};
    dl_iterate_phdr(count, &census);
    return census;
}

__attribute__((constructor)) static void count_permanent_objects(void)
{
    const struct census census = take_census();
    permanent_objects = census.loaded - census.unloaded;
}

size_t objects_unloaded(void)
{
    return take_census().unloaded;
}

bool object_at(uintptr_t address, struct object *object)
{
    return address && dl_iterate_phdr(visit, &(struct search){.address = address, .found = object});
}

bool object_in_order(size_t order, struct object *object)
{
    return dl_iterate_phdr(visit, &(struct search){.order = order, .found = object});
}

bool object_find(bool (*test)(const struct object *object), struct object *object)
{
    return dl_iterate_phdr(visit, &(struct search){.test = test, .found = object});
}

bool object_is_ours(uintptr_t address)
{
    struct object ours;
    return object_at((uintptr_t)object_is_ours, &ours) && object_holds(&ours, address);
}

bool object_is_permanent(const struct object *object)
{
    return object->order < permanent_objects;
}

const char *object_file_name(const struct object *object)
{
    return basename(object->path);
}

search_list search_list_of(const struct object *object)
{
    search_list handle = dlopen(object->path[0] ? object->path : NULL, RTLD_LAZY | RTLD_NOLOAD);
    if (handle)
        real_dlclose(handle);
    else
        (void)dlerror();
    return handle;
}

search_list search_list_after_us(void)
{
    return RTLD_NEXT;
}

/* Not RTLD_DEFAULT: what a preloaded library finds through that can never be unloaded. */
search_list search_list_global(void)
{
    return search_list_of(&(struct object){.path = ""});
}

uintptr_t search_list_find(search_list within, const char *name, const char *version)
{
    if (!within)
        return 0;
    const void *address = version[0] ? dlvsym(within, name, version) : dlsym(within, name);
    if (!address)
        (void)dlerror();
    return (uintptr_t)address;
}

size_t variable_size(const void *address)
{
    Dl_info place;
    const ElfW(Sym) *symbol = NULL;
    return address && dladdr1(address, &place, (void **)&symbol, RTLD_DL_SYMENT) && symbol
               ? symbol->st_size
               : 0;
}

int real_dlclose(search_list handle)
{
    typedef int close_fn(void *);
    static _Atomic(close_fn *) next;
    if (!next)
        next = (close_fn *)search_list_find(search_list_after_us(), "dlclose", "");
    return next(handle);
}
