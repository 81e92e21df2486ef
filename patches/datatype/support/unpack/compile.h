#pragma once

#include "patches/datatype/support/unpack/shape.h"
#include "shim/libraries/abi/opal_convertor.h"

/* Turns the description of a datatype that holds data into a shape, which the caller releases.
 * Fails only for lack of memory. */
bool shape_compile(struct shape *shape, const struct opal_layout *layout,
                   const struct opal_description *description);

void shape_release(struct shape *shape);
