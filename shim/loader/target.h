/* The definition that a caller would have been bound to without us. */
#pragma once

#include "shim/loader/symbol.h"

enum origin {
    FROM_EXECUTABLE, /* the definition came with the executable */
    FROM_PLUGIN,     /* it came with a plug-in, and another plug-in may have its own */
    FROM_NOWHERE,    /* the caller sees none, so it made a tail call or is underlinked */
};

struct target {
    search_list list;
    uintptr_t address; /* 0 where the library in that list lacks the name */
    struct object object;
    enum origin origin;
};

struct wanted_name {
    const struct symbol *symbol;
    bool profiling;
    const char *anchor;  /* a name by which its library is known */
    search_list library; /* the one that we mend, or NULL */
};

/* Whether a list has the name, or else a library that it would belong to. */
bool target_in(search_list within, const struct wanted_name *name, struct target *target);

/* `caller` is NULL for code that belongs to no object. */
bool target_find(const struct wanted_name *name, const struct object *caller,
                 struct target *target);
