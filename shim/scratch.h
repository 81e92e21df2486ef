/* Memory for the length of one call. */
#pragma once

#include "shim/base.h"

struct scratch {
    char *bytes; /* aligned to 64 */
    size_t size;
};

bool scratch_take(struct scratch *scratch, size_t size);
void scratch_give_back(struct scratch *scratch);
