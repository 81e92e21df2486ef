#pragma once

#include "patches/datatype/support/unpack/kernels.h"
#include "shim/libraries/abi/opal_convertor.h"

/* Where a walk through a message's first item has got to. It starts as zeros. */
struct bookmark {
    size_t index; /* of an entry that lies in no loop */
    size_t start; /* of that entry, among the packed bytes */
    size_t next;  /* the position from which walking on is quick; 0 if there is none */
};

/* As scatter, but straight from a convertor's description, so it needs no memory and no
 * preparation. `position` must not lie before the bookmark, which is moved on. */
void walk(const struct kernels *kernels, const struct opal_layout *layout,
          const struct opal_convertor *convertor, struct bookmark *bookmark, size_t position,
          const char *from, size_t length);
