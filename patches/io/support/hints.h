#pragma once

#include "calls/mpi.h"

#include <strings.h>

/* A NULL `wanted` is any value. */
static inline bool has_hint(mpi_info info, const char *key, const char *wanted)
{
    char value[8] = "";
    int found = 0;
    mpi_Info_get(info, key, sizeof value - 1, value, &found);
    return found && (!wanted || strcasecmp(value, wanted) == 0);
}
