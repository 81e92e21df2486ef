/* Where the bytes of a message go, in a form that is quick both to copy and to search. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* One block of a list. It ends where the next one starts, so a list has one span more than
 * it has blocks. */
struct span {
    size_t start;     /* among the list's packed bytes */
    ptrdiff_t offset; /* in memory */
};

enum body {
    BODY_BLOCK,    /* contiguous bytes */
    BODY_LIST,     /* several blocks */
    BODY_SEQUENCE, /* other shapes, one after another */
};

/* A body, `count` times, each `stride` bytes after the last. All offsets, however deeply
 * nested, are from the origin of the current repetition. */
struct shape {
    enum body body;
    size_t size; /* packed bytes in one body; never 0 */
    size_t count;
    ptrdiff_t stride;
    size_t start;     /* among the packed bytes of the sequence that holds this shape */
    size_t length;    /* the blocks of a list, or the parts of a sequence */
    ptrdiff_t offset; /* of a block */
    struct span *spans;
    struct shape *parts;
};

static inline struct shape shape_block(ptrdiff_t offset, size_t size)
{
    return (struct shape){.body = BODY_BLOCK, .size = size, .count = 1, .offset = offset};
}

/* Makes `shape` stand for `count` copies of itself, if that needs no further level. */
static inline bool shape_fold(struct shape *shape, size_t count, ptrdiff_t stride)
{
    if (count == 1)
        return true;
    if (shape->count == 1)
        shape->stride = stride;
    else if (stride != (ptrdiff_t)shape->count * shape->stride)
        return false;
    shape->count *= count;
    if (shape->body == BODY_BLOCK && shape->stride == (ptrdiff_t)shape->size) {
        shape->size *= shape->count;
        shape->count = 1;
    }
    return true;
}

/* The further level: `count` copies of `part`, to which the result points. */
static inline struct shape shape_around(struct shape *part, size_t count, ptrdiff_t stride)
{
    return (struct shape){.body = BODY_SEQUENCE,
                          .size = part->size * part->count,
                          .count = count,
                          .stride = stride,
                          .length = 1,
                          .parts = part};
}
