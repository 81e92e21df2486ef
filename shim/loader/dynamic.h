/* What a loaded object exports and imports, read from its tables without a call to the loader. */
#pragma once

#include "shim/loader/object.h"

bool object_imports(const struct object *object, const char *name);

/* The address of a name that the object itself exports, or 0. */
uintptr_t object_export(const struct object *object, const char *name);

/* Whether the loader finds, for the object's own use, a name that matches this shell pattern.
 * With -Bsymbolic or -Bsymbolic-functions the linker has done that, and no preload is asked. */
bool object_binds_late(const struct object *object, const char *pattern);
