#include "shim/loader/object.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

struct search {
    uintptr_t address; /* or 0, to search by order */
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
    if (search->address ? !object_holds(&object, search->address) : object.order != search->order)
        return 0;
    *search->found = object;
    return 1;
}

static int count(struct dl_phdr_info *info, size_t size, void *data)
{
    (void)size;
    *(size_t *)data = (size_t)(info->dlpi_adds - info->dlpi_subs);
    return 1;
}

/* All that we do in a process that never calls one of our names. */
__attribute__((constructor)) static void count_permanent_objects(void)
{
    dl_iterate_phdr(count, &permanent_objects);
}

bool object_at(uintptr_t address, struct object *object)
{
    return address && dl_iterate_phdr(visit, &(struct search){.address = address, .found = object});
}

bool object_in_order(size_t order, struct object *object)
{
    return dl_iterate_phdr(visit, &(struct search){.order = order, .found = object});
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

/* The loader relocates the dynamic section in place, unless that is read-only. */
static uintptr_t dynamic_address(const struct object *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *item = object->dynamic; item && item->d_tag != DT_NULL; item++)
        if (item->d_tag == tag)
            return item->d_un.d_ptr + (object_holds(object, item->d_un.d_ptr) ? 0 : object->bias);
    return 0;
}

bool object_imports(const struct object *object, const char *name)
{
    const ElfW(Sym) *symbols = (const ElfW(Sym) *)dynamic_address(object, DT_SYMTAB);
    const char *names = (const char *)dynamic_address(object, DT_STRTAB);
    const uint32_t *hash = (const uint32_t *)dynamic_address(object, DT_GNU_HASH);
    if (!hash)
        hash = (const uint32_t *)dynamic_address(object, DT_HASH);
    if (!symbols || !names || !hash)
        return false;
    /* The second word counts the symbols before the hashed ones (GNU), or all of them (SysV). */
    for (uint32_t i = 1; i < hash[1]; i++)
        if (symbols[i].st_shndx == SHN_UNDEF && strcmp(names + symbols[i].st_name, name) == 0)
            return true;
    return false;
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
