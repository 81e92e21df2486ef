/* The receiving half of Open MPI's convertor, written anew. It keeps no state but the position,
 * and marks the library's stack as out of date. */
#pragma once

#include "patches/unpack/kernels.h"
#include "shim/abi/opal_convertor.h"

#include <sys/uio.h>

struct engine {
    struct opal_layout layout;
    const struct kernels *kernels;
};

/* Whether all that is left to do is to scatter bytes, unchanged, over host memory. */
static inline bool engine_takes(const struct opal_convertor *convertor)
{
    const uint32_t needed = OPAL_RECEIVES | OPAL_HOMOGENEOUS;
    const uint32_t barred =
        OPAL_SENDS | OPAL_ONE_BLOCK | OPAL_CHECKSUM | OPAL_DEVICE | OPAL_COMPLETED;

    return (convertor->flags & (needed | barred)) == needed;
}

static inline void engine_seek(struct opal_convertor *convertor, size_t position)
{
    convertor->position = position;
    convertor->stack_pos = OPAL_NO_STACK;
}

/* As opal_convertor_unpack: says how many fragments and bytes it used, shortens a fragment that
 * runs past the end, and returns whether the end was reached. */
bool engine_unpack(const struct engine *engine, struct opal_convertor *convertor,
                   struct iovec *fragments, uint32_t *fragment_count, size_t *bytes);
