#pragma once

#include "patches/unpack/shape.h"
#include "shim/abi/opal_convertor.h"

/* The shape of a convertor's datatype, which lives until Open MPI destroys the datatype. Many are
 * made for one message, and compiling would cost them more than it saves, so the first call for a
 * datatype may get NULL. So may any for lack of memory. Any thread may call this. */
struct shape *cached_shape(const struct opal_layout *layout,
                           const struct opal_convertor *convertor);
