/* A description is a flat array of runs and loop markers, which can only be read from its start.
 * A shape is a tree in which every part knows its place in the message. */
#include "patches/datatype/support/unpack/compile.h"

#include <stdlib.h>

/* Up to this many blocks, a run or a loop is quicker as part of a list. Open MPI's optimiser makes
 * a run of any two blocks of one size, so that an indexed type is mostly runs of two. */
enum { FEW_BLOCKS = 6 };

/* A sequence in the making: the finished parts, and the list that is still growing. */
struct builder {
    struct shape sequence, list;
    size_t room_for_parts, room_for_spans;
};

static const struct shape empty_list = {.body = BODY_LIST, .count = 1};
static const struct shape empty_sequence = {.body = BODY_SEQUENCE, .count = 1};

void shape_release(struct shape *shape)
{
    for (size_t i = 0; shape->parts && i < shape->length; i++)
        shape_release(&shape->parts[i]);
    free(shape->parts);
    free(shape->spans);
}

/* Takes `part` over, even on failure. */
static bool add_part(struct builder *builder, struct shape *part)
{
    struct shape *const sequence = &builder->sequence;

    if (sequence->length == builder->room_for_parts) {
        builder->room_for_parts = 2 * sequence->length + 1;
        struct shape *parts = realloc(sequence->parts, builder->room_for_parts * sizeof *parts);
        if (!parts) {
            shape_release(part);
            return false;
        }
        sequence->parts = parts;
    }
    part->start = sequence->size;
    sequence->parts[sequence->length++] = *part;
    sequence->size += part->size * part->count;
    return true;
}

static inline bool add_block(struct builder *builder, ptrdiff_t offset, size_t size)
{
    struct shape *const list = &builder->list;

    if (list->length + 2 > builder->room_for_spans) {
        builder->room_for_spans = 2 * list->length + FEW_BLOCKS + 2;
        struct span *spans = realloc(list->spans, builder->room_for_spans * sizeof *spans);
        if (!spans)
            return false;
        list->spans = spans;
    }
    struct span *const end = &list->spans[list->length];
    if (list->length == 0 || offset != end[-1].offset + (ptrdiff_t)(list->size - end[-1].start)) {
        *end = (struct span){.start = list->size, .offset = offset};
        list->length++;
    }
    list->size += size;
    return true;
}

/* Takes out the list, which must hold a block, and starts another. */
static struct shape take_list(struct builder *builder)
{
    struct shape list = builder->list;

    builder->list = empty_list;
    builder->room_for_spans = 0;
    list.spans[list.length] = (struct span){.start = list.size};
    if (list.length > 1)
        return list;
    const struct shape block = shape_block(list.spans[0].offset, list.size);
    shape_release(&list);
    return block;
}

static bool close_list(struct builder *builder)
{
    if (builder->list.length == 0)
        return true;
    struct shape list = take_list(builder);
    return add_part(builder, &list);
}

/* Adds each block of a shape that is no sequence. */
static bool add_blocks(struct builder *builder, const struct shape *shape)
{
    bool ok = true;

    for (size_t i = 0; ok && i < shape->count; i++) {
        const ptrdiff_t origin = (ptrdiff_t)i * shape->stride;
        if (shape->body == BODY_BLOCK) {
            ok = add_block(builder, origin + shape->offset, shape->size);
            continue;
        }
        for (const struct span *span = shape->spans; ok && span < shape->spans + shape->length;
             span++)
            ok = add_block(builder, origin + span->offset, span[1].start - span->start);
    }
    return ok;
}

/* Adds `count` copies of `shape`, and takes it over, even on failure. */
static bool add_copies(struct builder *builder, struct shape *shape, size_t count, ptrdiff_t stride)
{
    if (!shape_fold(shape, count, stride)) {
        struct shape *const part = malloc(sizeof *part);
        if (!part) {
            shape_release(shape);
            return false;
        }
        *part = *shape;
        *shape = shape_around(part, count, stride);
    }
    const size_t blocks = shape->count * (shape->body == BODY_LIST ? shape->length : 1);
    const bool is_short = shape->body != BODY_SEQUENCE && blocks <= FEW_BLOCKS;
    if (!is_short && close_list(builder))
        return add_part(builder, shape);
    const bool ok = is_short && add_blocks(builder, shape);
    shape_release(shape);
    return ok;
}

static bool add_run(struct builder *builder, struct opal_run run)
{
    if (run.count > FEW_BLOCKS) {
        struct shape block = shape_block(run.offset, run.block_size);
        return add_copies(builder, &block, run.count, run.stride);
    }
    for (size_t i = 0; i < run.count; i++)
        if (!add_block(builder, run.offset + (ptrdiff_t)i * run.stride, run.block_size))
            return false;
    return true;
}

/* The simplest shape for all that was added. */
static bool finish(struct builder *builder, struct shape *shape)
{
    if (builder->sequence.length == 0 && builder->list.length > 0) {
        *shape = take_list(builder);
        return true;
    }
    if (!close_list(builder))
        return false;
    *shape = builder->sequence;
    struct shape *const parts = shape->parts;
    if (parts && shape->length == 1) {
        *shape = parts[0];
        free(parts);
    }
    return true;
}

static bool compile(struct shape *shape, const struct opal_layout *layout,
                    const struct opal_entry *entry, const struct opal_entry *end)
{
    struct builder builder = {.sequence = empty_sequence, .list = empty_list};
    bool ok = true;

    for (; ok && entry < end; entry = opal_entry_after(entry)) {
        struct shape body;
        if (opal_entry_is_run(entry))
            ok = add_run(&builder, opal_run_of(layout, entry));
        else
            ok = compile(&body, layout, entry + 1, opal_loop_end(entry)) &&
                 add_copies(&builder, &body, entry->loops, entry->loop.stride);
    }
    if (ok && finish(&builder, shape))
        return true;
    shape_release(&builder.list);
    shape_release(&builder.sequence);
    return false;
}

bool shape_compile(struct shape *shape, const struct opal_layout *layout,
                   const struct opal_description *description)
{
    return compile(shape, layout, description->entries, description->entries + description->used);
}
