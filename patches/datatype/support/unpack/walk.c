#include "patches/datatype/support/unpack/walk.h"

#include "patches/datatype/support/unpack/scatter.h"

#include <string.h>

struct walker {
    const struct kernels *kernels;
    const struct opal_layout *layout;
    size_t skip; /* bytes of the message that come before the fragment */
    const char *from;
    size_t left;
};

/* `count` bodies of `size` packed bytes, each described from `first` up to `end`. */
struct loop {
    const struct opal_entry *first, *end;
    size_t count, size;
    ptrdiff_t stride;
};

static void walk_part_of_run(struct walker *walker, struct opal_run run, char *origin)
{
    const size_t size = run.count * run.block_size;

    if (walker->skip >= size) {
        walker->skip -= size;
        return;
    }
    const size_t share = size - walker->skip < walker->left ? size - walker->skip : walker->left;
    struct shape shape = shape_block(run.offset, run.block_size);
    shape_fold(&shape, run.count, run.stride);
    scatter(walker->kernels, &shape, origin, walker->skip, walker->from, share);
    walker->skip = 0;
    walker->from += share;
    walker->left -= share;
}

static void walk_loop(struct walker *walker, const struct loop *loop, char *origin);

/* Moves `*at` to the next entry of its body, and returns the packed size of this one. */
static inline size_t walk_entry(struct walker *walker, const struct opal_entry **at, char *origin)
{
    const struct opal_entry *const entry = *at;

    *at = opal_entry_after(entry);
    if (!opal_entry_is_run(entry)) {
        const struct opal_entry *const marker = *at - 1;
        const struct loop inner = {entry + 1, marker, entry->loops, marker->end.size,
                                   entry->loop.stride};
        walk_loop(walker, &inner, origin);
        return inner.count * inner.size;
    }
    const struct opal_run run = opal_run_of(walker->layout, entry);
    const size_t size = run.count * run.block_size;
    if (UNLIKELY(walker->skip > 0 || size > walker->left || size == 0)) {
        walk_part_of_run(walker, run, origin);
        return size;
    }
    if (run.count == 1)
        memcpy(origin + run.offset, walker->from, size);
    else
        walker->kernels->strided(origin + run.offset, run.stride, walker->from, run.block_size,
                                 run.block_size, run.count);
    walker->from += size;
    walker->left -= size;
    return size;
}

static void walk_loop(struct walker *walker, const struct loop *loop, char *origin)
{
    size_t i = 0;

    if (loop->size == 0)
        return;
    if (walker->skip >= loop->size) {
        i = walker->skip / loop->size < loop->count ? walker->skip / loop->size : loop->count;
        walker->skip -= i * loop->size;
    }
    for (; i < loop->count && walker->left > 0; i++)
        for (const struct opal_entry *entry = loop->first; entry < loop->end && walker->left > 0;)
            walk_entry(walker, &entry, origin + (ptrdiff_t)i * loop->stride);
}

/* A fragment that stays within one entry has met a long run or loop. Walking on would read a loop
 * anew for each fragment, and a compiled one is quicker anyway. */
static void walk_first_item(struct walker *walker, const struct opal_entry *entries,
                            struct bookmark *bookmark, char *origin)
{
    const size_t end = walker->skip + walker->left;
    size_t index = bookmark->index, start = bookmark->start;

    walker->skip -= start;
    for (const struct opal_entry *entry = entries + index; walker->left > 0;) {
        const size_t size = walk_entry(walker, &entry, origin);
        if (start + size <= end) {
            index = (size_t)(entry - entries);
            start += size;
        }
    }
    *bookmark = (struct bookmark){index, start, index > bookmark->index ? end : 0};
}

void walk(const struct kernels *kernels, const struct opal_layout *layout,
          const struct opal_convertor *convertor, struct bookmark *bookmark, size_t position,
          const char *from, size_t length)
{
    const struct opal_datatype *const type = convertor->datatype;
    const struct opal_entry *const first = convertor->description->entries;
    struct walker walker = {kernels, layout, position, from, length};

    if (position + length <= type->size) {
        walk_first_item(&walker, first, bookmark, convertor->buffer);
        return;
    }
    const struct loop items = {first, first + convertor->description->used, convertor->count,
                               type->size, type->ub - type->lb};
    walk_loop(&walker, &items, convertor->buffer);
    bookmark->next = 0;
}
