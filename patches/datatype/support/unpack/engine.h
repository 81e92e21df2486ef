/* The receiving half of Open MPI's convertor, written anew. It keeps no state but the position,
 * and marks the library's stack as out of date. */
#pragma once

#include "shim/libraries/abi/opal_convertor.h"

#include <string.h>
#include <sys/uio.h>

/* A row's `prepare`. */
const char *engine_prepare(const struct library *library);

/* Whether all that is left to do is to put bytes, unchanged, into host memory. `layout` is
 * OPAL_ONE_BLOCK for a message without gaps, and 0 for one with. */
static inline bool engine_can_take(const struct opal_convertor *convertor, uint32_t layout)
{
    const uint32_t needed = OPAL_RECEIVES | OPAL_HOMOGENEOUS;
    const uint32_t barred = OPAL_SENDS | OPAL_CHECKSUM | OPAL_DEVICE | OPAL_COMPLETED;

    return (convertor->flags & (needed | barred | OPAL_ONE_BLOCK)) == (needed | layout);
}

static inline bool engine_takes(const struct opal_convertor *convertor)
{
    return engine_can_take(convertor, 0);
}

/* The basic types, as bits, of which the library must never be given a part. */
extern HIDDEN _Atomic(uint32_t) engine_own_types;

static inline bool engine_must_take(const struct opal_convertor *convertor)
{
    return engine_takes(convertor) && convertor->datatype->basic_types & engine_own_types;
}

static inline void engine_seek(struct opal_convertor *convertor, size_t position)
{
    convertor->position = position;
    convertor->stack_pos = OPAL_NO_STACK;
}

static inline bool engine_has_moved(const struct opal_convertor *convertor)
{
    const uint32_t kind = convertor->flags & (OPAL_RECEIVES | OPAL_ONE_BLOCK | OPAL_COMPLETED);

    return kind == OPAL_RECEIVES && convertor->stack_pos == OPAL_NO_STACK &&
           convertor->position < convertor->local_size;
}

/* As opal_convertor_unpack: says how many fragments and bytes it used, shortens a fragment that
 * runs past the end, and returns whether the end was reached. */
bool engine_unpack(struct opal_convertor *convertor, struct iovec *fragments,
                   uint32_t *fragment_count, size_t *bytes);

/* Most messages have no gaps. The library is right about those, but copying one fragment here
 * costs less than passing the call on. Returns whether this was such a call. */
static inline bool engine_copy_plain(struct opal_convertor *convertor,
                                     const struct iovec *fragments, uint32_t fragment_count,
                                     size_t *bytes)
{
    const size_t size = convertor->local_size, position = convertor->position;

    if (!engine_can_take(convertor, OPAL_ONE_BLOCK) || fragment_count != 1 || position >= size ||
        fragments->iov_len > size - position)
        return false;
    const size_t length = fragments->iov_len;
    *bytes = length;
    convertor->position += length;
    if (position + length == size)
        convertor->flags |= OPAL_COMPLETED;
    memcpy(convertor->buffer + convertor->datatype->true_lb + position, fragments->iov_base,
           length);
    return true;
}
