#include "checks/arguments/blocks.h"

void report_null_array(const struct subject *subject, const char *name, int length)
{
    misuse(subject, &array_null, name, "NULL", PHRASE("an array of %d", length));
}

/* What is wrong with a block, or else where it lies. */
struct block {
    enum { SOUND, NO_ARRAY, BAD_BUFFER } verdict;
    const char *array;
    mpi_count count;
    mpi_type type;
    struct region region;
};

static const char *null_array_for_data(const struct blocks *blocks)
{
    if (has_arrays(blocks->holding) && !blocks->displacements.narrow)
        return blocks->names->displacements;
    return blocks->holding == TYPED_BLOCKS && !blocks->types ? blocks->names->types : NULL;
}

static uintptr_t offset_of(const struct blocks *blocks, size_t index, const struct type_facts *type)
{
    if (blocks->holding == ONE_BLOCK)
        return 0;
    if (blocks->holding == EVEN_BLOCKS)
        return index * (uintptr_t)blocks->count * (uintptr_t)type->extent;
    const mpi_count at = mpi_counts_at(blocks->displacements, blocks->wide_displacements, index);
    return (uintptr_t)at * (blocks->holding == TYPED_BLOCKS ? 1 : (uintptr_t)type->extent);
}

/* A block for MPI_PROC_NULL is never touched, and of an empty block only the count is read. */
__attribute__((always_inline)) static inline struct block block_at(const struct blocks *blocks,
                                                                   size_t index)
{
    struct block block = {.count = blocks->count, .type = blocks->type};
    if (blocks->peers.absent >> index % 64 & 1)
        return block;
    if (has_arrays(blocks->holding)) {
        if (!blocks->counts.narrow)
            return (struct block){NO_ARRAY, .array = blocks->names->counts};
        block.count = mpi_counts_at(blocks->counts, blocks->large, index);
    }
    if (block.count == 0)
        return block;
    if (null_array_for_data(blocks))
        return (struct block){NO_ARRAY, .array = null_array_for_data(blocks)};
    if (blocks->holding == TYPED_BLOCKS)
        block.type = mpi_type_load(blocks->types, index);

    struct type_facts spare;
    const struct type_facts *type = block.count > 0 ? type_facts(block.type, &spare) : NULL;
    if (type)
        block.region = region_of((uintptr_t)blocks->address + offset_of(blocks, index, type),
                                 block.count, type);
    if (!type || is_null_page(blocks->address, block.region))
        block.verdict = BAD_BUFFER;
    return block;
}

static void report_block(const struct subject *subject, const struct blocks *blocks, size_t index)
{
    const struct block block = block_at(blocks, index);
    if (block.verdict == NO_ARRAY) {
        report_null_array(subject, block.array, blocks->peers.count);
        return;
    }
    const struct phrase count = phrase("%s[%zu]", blocks->names->counts, index);
    const struct phrase type = phrase("%s[%zu]", blocks->names->types, index);
    struct buffer_names names = *blocks->names;
    if (has_arrays(blocks->holding))
        names.count = count.text;
    if (blocks->holding == TYPED_BLOCKS)
        names.type = type.text;
    report_bad_buffer(subject, &names, blocks->address, block.count, block.type);
}

/* Returns the bounds of all the blocks, or none after a finding. */
__attribute__((always_inline)) static inline struct region judge_each(const struct subject *subject,
                                                                      const struct blocks *blocks)
{
    if (!has_arrays(blocks->holding) && !blocks->peers.absent)
        return judge_buffer(subject, blocks->names, blocks->address, blocks->count, blocks->type,
                            blocks->holding == ONE_BLOCK ? blocks->peers.count > 0
                                                         : blocks->peers.count);
    struct region bounds = {.start = UINTPTR_MAX};
    for (size_t i = 0; i < (size_t)blocks->peers.count; i++) {
        const struct block block = block_at(blocks, i);
        if (block.verdict != SOUND) {
            report_block(subject, blocks, i);
            return (struct region){0};
        }
        if (block.region.start == block.region.end)
            continue;
        if (block.region.start < bounds.start)
            bounds.start = block.region.start;
        if (block.region.end > bounds.end)
            bounds.end = block.region.end;
    }
    return bounds.end ? bounds : (struct region){0};
}

/* One array may rightly hold both sets of blocks in turns. Comparing each with each would take the
 * square of the job's size, so this merges the two lists, which is exact if both ascend. */
static void judge_interleaved(const struct subject *subject, const struct blocks *sent,
                              const struct blocks *received, const char *remedy)
{
    for (size_t s = 0, r = 0; s < (size_t)sent->peers.count && r < (size_t)received->peers.count;) {
        const struct region out = block_at(sent, s).region, in = block_at(received, r).region;
        if (regions_collide(out, in)) {
            judge_overlap(subject, out, in, remedy);
            return;
        }
        if (out.end < in.end)
            s++;
        else
            r++;
    }
}

void judge_blocks(const struct subject *subject, const struct blocks *sent,
                  const struct blocks *received, const char *remedy)
{
    const struct region out = judge_each(subject, sent), in = judge_each(subject, received);
    if (!regions_cross(out, in))
        return;
    if (regions_collide(out, in))
        judge_overlap(subject, out, in, remedy);
    else
        judge_interleaved(subject, sent, received, remedy);
}
