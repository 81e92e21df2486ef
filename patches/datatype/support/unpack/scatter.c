/* The recursion is shallow: each level at least doubles the size of the message. */
#include "patches/datatype/support/unpack/scatter.h"

#include <string.h>

enum {
    /* Records are copied a field at a time, in tiles that stay in the first-level cache. */
    TILE_BYTES = 8192,
    WIDEST_RECORD = 256,
    FEWEST_RECORDS = 8,
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Whether the shape is an array of small structs. Their fields can be written in any order,
 * since no two of the structs interleave. */
static bool is_records(const struct shape *list)
{
    if (list->stride > WIDEST_RECORD || list->stride < (ptrdiff_t)list->size)
        return false;
    const struct span *spans = list->spans;
    for (size_t i = 1; i < list->length; i++) {
        const ptrdiff_t distance = spans[i].offset - spans[0].offset;
        const ptrdiff_t size = (ptrdiff_t)(spans[i + 1].start - spans[i].start);
        if (distance < 0 || distance + size > list->stride)
            return false;
    }
    return true;
}

static void scatter_records(const struct kernels *kernels, const struct shape *list, char *origin,
                            const char *from, size_t count)
{
    const size_t tile = TILE_BYTES / (size_t)list->stride;

    for (size_t done = 0; done < count; done += tile) {
        char *const record = origin + (ptrdiff_t)done * list->stride;
        const char *const packed = from + done * list->size;
        for (const struct span *span = list->spans; span < list->spans + list->length; span++)
            kernels->strided(record + span->offset, list->stride, packed + span->start, list->size,
                             span[1].start - span->start, smaller(tile, count - done));
    }
}

static void scatter_nested(const struct kernels *kernels, const struct shape *shape, char *origin,
                           const char *from, size_t count);

/* `count` whole bodies. */
static inline void scatter_bodies(const struct kernels *kernels, const struct shape *shape,
                                  char *origin, const char *from, size_t count)
{
    if (shape->body == BODY_BLOCK)
        kernels->strided(origin + shape->offset, shape->stride, from, shape->size, shape->size,
                         count);
    else
        scatter_nested(kernels, shape, origin, from, count);
}

static void scatter_nested(const struct kernels *kernels, const struct shape *shape, char *origin,
                           const char *from, size_t count)
{
    if (shape->body == BODY_LIST && count >= FEWEST_RECORDS && is_records(shape)) {
        scatter_records(kernels, shape, origin, from, count);
        return;
    }
    for (; count > 0; count--, origin += shape->stride, from += shape->size) {
        if (shape->body == BODY_LIST) {
            kernels->listed(origin, shape->spans, from, shape->length);
            continue;
        }
        for (const struct shape *part = shape->parts; part < shape->parts + shape->length; part++)
            scatter_bodies(kernels, part, origin, from + part->start, part->count);
    }
}

/* The index of the block or part that holds byte `position` of the body. */
static inline size_t find(const struct shape *shape, size_t position)
{
    size_t first = 0;

    for (size_t left = shape->length; left > 1; left -= left / 2) {
        const size_t middle = first + left / 2;
        const size_t start =
            shape->body == BODY_LIST ? shape->spans[middle].start : shape->parts[middle].start;
        if (start <= position)
            first = middle;
    }
    return first;
}

static void scatter_in_list(const struct kernels *kernels, const struct shape *list, char *origin,
                            size_t position, const char *from, size_t length)
{
    const struct span *const first = &list->spans[find(list, position)];
    const struct span *const last = &list->spans[find(list, position + length - 1)];
    const size_t head = smaller(first[1].start - position, length);

    memcpy(origin + first->offset + (position - first->start), from, head);
    if (first == last)
        return;
    kernels->listed(origin, first + 1, from + head, (size_t)(last - first - 1));
    const size_t done = last->start - position;
    memcpy(origin + last->offset, from + done, length - done);
}

static void scatter_in_sequence(const struct kernels *kernels, const struct shape *sequence,
                                char *origin, size_t position, const char *from, size_t length)
{
    const struct shape *part = &sequence->parts[find(sequence, position)];

    for (position -= part->start; length > 0; part++, position = 0) {
        const size_t share = smaller(part->size * part->count - position, length);
        scatter(kernels, part, origin, position, from, share);
        from += share;
        length -= share;
    }
}

/* Some bytes of one body. */
static void scatter_in_body(const struct kernels *kernels, const struct shape *shape, char *origin,
                            size_t position, const char *from, size_t length)
{
    switch (shape->body) {
    case BODY_BLOCK:
        memcpy(origin + shape->offset + position, from, length);
        break;
    case BODY_LIST:
        scatter_in_list(kernels, shape, origin, position, from, length);
        break;
    case BODY_SEQUENCE:
        scatter_in_sequence(kernels, shape, origin, position, from, length);
        break;
    }
}

/* The end of one body, whole bodies, and the start of another: any of them may be missing. */
static void scatter_fragment(const struct kernels *kernels, const struct shape *shape, char *origin,
                             size_t position, const char *from, size_t length)
{
    const size_t within = position % shape->size;

    origin += (ptrdiff_t)(position / shape->size) * shape->stride;
    if (within > 0) {
        const size_t head = smaller(shape->size - within, length);
        scatter_in_body(kernels, shape, origin, within, from, head);
        origin += shape->stride;
        from += head;
        length -= head;
    }
    const size_t whole = length / shape->size;
    const size_t tail = length % shape->size;
    if (whole > 0)
        scatter_bodies(kernels, shape, origin, from, whole);
    if (tail > 0)
        scatter_in_body(kernels, shape, origin + (ptrdiff_t)whole * shape->stride, 0,
                        from + length - tail, tail);
}

void scatter(const struct kernels *kernels, const struct shape *shape, char *origin,
             size_t position, const char *from, size_t length)
{
    if (length == shape->size * shape->count)
        scatter_bodies(kernels, shape, origin, from, shape->count);
    else if (length > 0)
        scatter_fragment(kernels, shape, origin, position, from, length);
}
