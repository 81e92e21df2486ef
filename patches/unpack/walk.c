#include "patches/unpack/walk.h"

#include "patches/unpack/scatter.h"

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

static void walk_run(struct walker *walker, struct opal_run run, char *origin)
{
    const size_t size = run.count * run.block_size;

    if (walker->skip >= size) {
        walker->skip -= size;
        return;
    }
    const size_t share = size - walker->skip < walker->left ? size - walker->skip : walker->left;
    if (run.count == 1) {
        memcpy(origin + run.offset + walker->skip, walker->from, share);
    } else {
        struct shape shape = shape_block(run.offset, run.block_size);
        shape_fold(&shape, run.count, run.stride);
        scatter(walker->kernels, &shape, origin, walker->skip, walker->from, share);
    }
    walker->skip = 0;
    walker->from += share;
    walker->left -= share;
}

static void walk_loop(struct walker *walker, const struct loop *loop, char *origin)
{
    size_t i = 0;

    if (walker->skip >= loop->size) {
        i = walker->skip / loop->size < loop->count ? walker->skip / loop->size : loop->count;
        walker->skip -= i * loop->size;
    }
    for (; i < loop->count && walker->left > 0; i++) {
        char *const body = origin + (ptrdiff_t)i * loop->stride;
        for (const struct opal_entry *entry = loop->first; entry < loop->end && walker->left > 0;
             entry = opal_entry_after(entry)) {
            if (opal_entry_is_run(entry)) {
                walk_run(walker, opal_run_of(walker->layout, entry), body);
                continue;
            }
            const struct opal_entry *const marker = opal_loop_end(entry);
            const struct loop inner = {entry + 1, marker, entry->loops, marker->end.size,
                                       entry->loop.stride};
            walk_loop(walker, &inner, body);
        }
    }
}

void walk(const struct kernels *kernels, const struct opal_layout *layout,
          const struct opal_convertor *convertor, size_t position, const char *from, size_t length)
{
    const struct opal_datatype *const type = convertor->datatype;
    const struct opal_entry *const first = convertor->description->entries;
    const struct loop items = {first, first + convertor->description->used, convertor->count,
                               type->size, type->ub - type->lb};
    struct walker walker = {kernels, layout, position, from, length};

    walk_loop(&walker, &items, convertor->buffer);
}
