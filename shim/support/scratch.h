/* Memory for the length of one call. */
#pragma once

#include "shim/support/base.h"

enum { SCRATCH_ALIGNMENT = _Alignof(max_align_t) };

/* As malloc and free, but they keep errno. */
void *scratch_take(size_t size);
void scratch_give_back(void *bytes);
