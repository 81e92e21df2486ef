/* The shared objects in this process. Nothing here keeps one from being unloaded. */
#pragma once

#include "shim/support/base.h"

#include <link.h>

struct object {
    const char *path; /* the loader's own string; empty for the executable */
    uintptr_t start, size;
    uintptr_t bias;
    const ElfW(Dyn) * dynamic;
    size_t order; /* its place in load order */
};

/* A handle for dlsym: an object with its dependencies, or RTLD_NEXT. */
typedef struct search_list *search_list;

static inline bool object_holds(const struct object *object, uintptr_t address)
{
    return address - object->start < object->size;
}

bool object_at(uintptr_t address, struct object *object);
bool object_in_order(size_t order, struct object *object);

/* The first object that passes a test, which runs under the loader's lock. */
bool object_find(bool (*test)(const struct object *object), struct object *object);

/* How many objects have been unloaded so far. */
size_t objects_unloaded(void);

bool object_is_ours(uintptr_t address);

/* Whether it came with the executable, and so is in every caller's search list for good. */
bool object_is_permanent(const struct object *object);

const char *object_file_name(const struct object *object);

/* Valid for as long as the object is loaded. */
search_list search_list_of(const struct object *object);

/* Everything global that comes after us, and everything global. */
search_list search_list_after_us(void);
search_list search_list_global(void);

/* The address of a name, or 0. `version` may be empty. It leaves no dlerror behind. */
uintptr_t search_list_find(search_list within, const char *name, const char *version);

/* The size of the exported variable at an address, or 0. */
size_t variable_size(const void *address);

/* The dlclose that ours stands before. */
int real_dlclose(search_list handle);
