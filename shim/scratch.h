/* Memory for the length of one call. */
#pragma once

#include "shim/base.h"

enum { SCRATCH_ALIGNMENT = _Alignof(max_align_t) };

struct scratch {
    char *bytes;
    struct scratch_block *block; /* where `bytes` is a large block */
};

bool scratch_take(struct scratch *scratch, size_t size);
void scratch_give_back(struct scratch *scratch);
