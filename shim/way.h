/* Work out where a call would have gone without us, and which steps come before that. */
#pragma once

#include "shim/entry.h"

enum validity {
    VALID_ONCE,       /* a dlopen or a start that we do not see may change it */
    VALID_FOR_CALLER, /* until entries_forget */
    VALID_FOR_ALL,    /* and `direct` serves every caller */
};

/* `caller` is NULL for code that belongs to no object. */
enum validity way_find(struct way *way, const struct symbol *symbol, bool twin,
                       const struct object *caller);
