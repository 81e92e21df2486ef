#include "patches/datatype/support/unpack/engine.h"

#include "patches/datatype/support/unpack/cache.h"
#include "patches/datatype/support/unpack/scatter.h"
#include "patches/datatype/support/unpack/walk.h"

_Atomic(uint32_t) engine_own_types;

static struct opal_layout layout;
static const struct kernels *kernels;

const char *engine_prepare(const struct library *library)
{
    kernels = kernels_for_cpu();
    return opal_layout_probe(&layout, library);
}

/* For one item. A block and a plain vector are read on the spot, into `simple`. */
static struct guide item_guide(const struct opal_convertor *convertor, struct shape *simple)
{
    if (convertor->flags & OPAL_CONTIGUOUS) {
        *simple = shape_block(convertor->datatype->true_lb, convertor->datatype->size);
        return (struct guide){.shape = simple};
    }
    if (convertor->description->used == 1) {
        const struct opal_run run = opal_run_of(&layout, convertor->description->entries);
        *simple = shape_block(run.offset, run.block_size);
        shape_fold(simple, run.count, run.stride);
        return (struct guide){.shape = simple};
    }
    return cached_guide(&layout, convertor);
}

bool engine_unpack(struct opal_convertor *convertor, struct iovec *fragments,
                   uint32_t *fragment_count, size_t *bytes)
{
    struct shape simple, repeated;
    const struct guide guide = item_guide(convertor, &simple);
    struct shape *const item = guide.shape;
    const struct shape *message = item;

    if (item && convertor->count > 1) {
        const ptrdiff_t extent = convertor->datatype->ub - convertor->datatype->lb;
        repeated = *item;
        if (!shape_fold(&repeated, convertor->count, extent))
            repeated = shape_around(item, convertor->count, extent);
        message = &repeated;
    }

    const size_t end = convertor->local_size;
    size_t position = convertor->position;
    uint32_t used = 0;
    for (; used < *fragment_count && position < end; used++) {
        struct iovec *const fragment = &fragments[used];
        if (fragment->iov_len > end - position)
            fragment->iov_len = end - position;
        if (message)
            scatter(kernels, message, convertor->buffer, position, fragment->iov_base,
                    fragment->iov_len);
        else
            walk(kernels, &layout, convertor,
                 guide.bookmark ? guide.bookmark : &(struct bookmark){0}, position,
                 fragment->iov_base, fragment->iov_len);
        position += fragment->iov_len;
    }
    *fragment_count = used;
    *bytes = position - convertor->position;
    engine_seek(convertor, position);
    if (position >= end)
        convertor->flags |= OPAL_COMPLETED;
    return position >= end;
}
