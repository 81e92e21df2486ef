#pragma once

#include "patches/datatype/support/unpack/kernels.h"

/* Writes `length` packed bytes, the first of which is byte `position` of the shape, to their
 * places around `origin`. They must lie within the shape. Nothing is carried from one call to
 * the next: the place is found by a division and a binary search at each level. */
void scatter(const struct kernels *kernels, const struct shape *shape, char *origin,
             size_t position, const char *from, size_t length);
