/* The shared objects in this process. Nothing here keeps one from being unloaded. */
#pragma once

#include "shim/base.h"

#include <link.h>

struct object {
    const char *path; /* the loader's own string; empty for the executable */
    uintptr_t start, size;
    uintptr_t bias;
    const ElfW(Dyn) * dynamic;
    size_t order; /* its place in load order */
};

/* A handle for dlsym: an object with its dependencies, or RTLD_NEXT. */
typedef struct scope *scope;

static inline bool object_holds(const struct object *object, uintptr_t address)
{
    return address - object->start < object->size;
}

bool object_at(uintptr_t address, struct object *object);
bool object_in_order(size_t order, struct object *object);
bool object_is_ours(uintptr_t address);

/* Whether it came with the executable, and so is in every caller's scope for good. */
bool object_is_permanent(const struct object *object);

bool object_imports(const struct object *object, const char *name);
const char *object_file_name(const struct object *object);

/* Valid for as long as the object is loaded. */
scope object_scope(const struct object *object);

/* Everything global that comes after us, and everything global. */
scope scope_after_us(void);
scope scope_global(void);

/* The address of a name, or 0. `version` may be empty. It leaves no dlerror behind. */
uintptr_t scope_find(scope within, const char *name, const char *version);

/* The dlclose that ours stands before. */
int scope_close(scope handle);
