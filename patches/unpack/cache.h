#pragma once

#include "patches/unpack/shape.h"
#include "shim/abi/opal_convertor.h"

/* The shape of a convertor's datatype. It is compiled on first use, and lives until Open MPI
 * destroys the datatype. NULL for lack of memory. Any thread may call this. */
struct shape *cached_shape(const struct opal_layout *layout,
                           const struct opal_convertor *convertor);
