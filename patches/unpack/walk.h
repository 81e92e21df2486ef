#pragma once

#include "patches/unpack/kernels.h"
#include "shim/abi/opal_convertor.h"

/* As scatter, but straight from a convertor's description, which it reads from the start of the
 * item that holds `position`. It needs no memory and no preparation. */
void walk(const struct kernels *kernels, const struct opal_layout *layout,
          const struct opal_convertor *convertor, size_t position, const char *from, size_t length);
