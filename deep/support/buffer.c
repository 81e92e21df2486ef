#include "deep/support/buffer.h"

#include "deep/support/forms.h"
#include "deep/support/guard.h"

#include <string.h>

enum { GUARD_BYTES = 256, ALIGNMENT = 16 };

const struct buffer buffer_absent = {.type = MPI_DATATYPE_NULL};
const struct buffer buffer_in_place = {.address = MPI_IN_PLACE, .type = MPI_DATATYPE_NULL};

static struct buffer *buffers;
static unsigned char last_pattern;

/* From the first byte of a block's data to its end. */
static void span_of(const struct block *block, MPI_Aint *first, MPI_Aint *end)
{
    *first = block->offset + block->type->first;
    *end = block->offset + block->type->end +
           (block->count ? block->count - 1 : 0) * type_extent(block->type);
}

static int depth_draw(const struct buffer_wish *wish, struct dice *dice)
{
    enum { LARGE_AMOUNT = 2000 };
    if (wish->is_predefined || !draws(FEATURE_DERIVED, 70))
        return 0;
    if (!wish->is_common && draws(FEATURE_MIXED_TYPES, 70) && dice_roll(dice, 5) == 0)
        return 0;
    return draws(FEATURE_NESTED, 50) ? 2 + dice_roll(dice, wish->amount < LARGE_AMOUNT ? 2 : 1) : 1;
}

/* Returns the items from the start of the first block to the end of the last. */
static int arrange(const struct buffer_wish *wish, struct dice *dice, const int *counts,
                   int *starts)
{
    const int *order = dice_shuffle(dice, wish->blocks);
    int next = 0;
    for (int i = 0; i < wish->blocks; i++) {
        const int block = wish->layout == LAYOUT_EVEN ? i : order[i];
        next += wish->layout == LAYOUT_EVEN ? 0 : dice_roll(dice, 2);
        starts[block] = next;
        next += counts[block];
    }
    return next;
}

static void lay_out_one_type(const struct buffer_wish *wish, struct type_wish *type_wish, int depth,
                             bool in_columns, struct block *blocks)
{
    enum { LONGEST_ROW_BYTES = 1 << 22 };
    struct dice *dice = &type_wish->dice;
    const bool has_long_rows =
        in_columns && wish->layout == LAYOUT_TYPED && wish->amount % 2 == 0 && wish->amount > 1000;
    const int motifs = has_long_rows ? 2 : depth ? divisor_draw(dice, wish->amount) : 1;
    int *counts = NEW(int, wish->blocks), *starts = NEW(int, wish->blocks);
    for (int i = 0; i < wish->blocks; i++)
        counts[i] = wish->amounts[i] / motifs;

    struct dice own = {mix(dice->state, 1)}; /* so that the type does not depend on the blocks */
    const int items = arrange(wish, &own, counts, starts);
    /* With long rows, the count times the true extent is more than an int can hold. */
    const int pitch =
        items + 1 + (has_long_rows ? roll("row", LONGEST_ROW_BYTES) / wish->motif->size : 0);
    const struct type *type =
        in_columns ? type_column(type_wish, motifs, pitch) : type_draw(type_wish, motifs, depth);
    for (int i = 0; i < wish->blocks; i++)
        blocks[i] = (struct block){type, counts[i], starts[i] * type_extent(type)};
    blocks[wish->blocks] = (struct block){.type = type};
}

static void lay_out_many_types(const struct buffer_wish *wish, struct type_wish *type_wish,
                               int depth, struct block *blocks)
{
    const int *order = dice_shuffle(&type_wish->dice, wish->blocks);
    MPI_Aint next = 0, first, end;
    for (int i = 0; i < wish->blocks; i++) {
        const int amount = wish->amounts[order[i]], motifs = divisor_draw(&type_wish->dice, amount);
        struct block *block = &blocks[order[i]];
        *block = (struct block){type_draw(type_wish, motifs, depth), amount / motifs, 0};
        span_of(block, &first, &end);
        block->offset = next > first ? (next - first + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT : 0;
        next = block->offset + end;
    }
    blocks[wish->blocks] = (struct block){.type = type_draw(type_wish, 1, 0)};
}

/* One more block, which is empty, gives a buffer of no blocks a datatype. */
static struct block *lay_out(const struct buffer_wish *wish)
{
    const bool is_own = !wish->is_common && !wish->is_predefined && draws(FEATURE_DERIVED, 70) &&
                        draws(FEATURE_MIXED_TYPES, 70);
    struct type_wish type_wish = {
        .motif = wish->motif,
        .dice = {is_own ? key_of(wish->name, (uint64_t)world_rank) : key_of("type", 0)},
    };
    const int depth = depth_draw(wish, &type_wish.dice);
    /* Transposes are what the calls with a datatype for each block are for. */
    const bool in_columns =
        depth && !wish->is_common && roll("columns", wish->layout == LAYOUT_TYPED ? 2 : 10) == 0;
    struct block *blocks = NEW(struct block, wish->blocks + 1);
    if (wish->layout == LAYOUT_TYPED && depth && !in_columns)
        lay_out_many_types(wish, &type_wish, depth, blocks);
    else
        lay_out_one_type(wish, &type_wish, depth, in_columns, blocks);
    return blocks;
}

static void allocate_bytes(struct buffer *buffer, int blocks)
{
    MPI_Aint lowest = 0, highest = 0, first, end;
    for (int i = 0; i < blocks; i++) {
        span_of(&buffer->blocks[i], &first, &end);
        lowest = first < lowest ? first : lowest;
        highest = end > highest ? end : highest;
    }
    buffer->start = lowest / ALIGNMENT * ALIGNMENT - GUARD_BYTES;
    buffer->size = (size_t)(highest / ALIGNMENT * ALIGNMENT + GUARD_BYTES - buffer->start);
    buffer->wanted = allocate(buffer->size);
    buffer_move(buffer, allocate(buffer->size));
}

static void make_arguments(struct buffer *buffer, const struct buffer_wish *wish)
{
    const bool is_absolute = !wish->is_relative && !wish->is_predefined &&
                             draws(FEATURE_BOTTOM, 6) && roll(wish->name, 3);
    const bool is_typed = wish->layout == LAYOUT_TYPED;
    int *counts = NEW(int, wish->blocks + 1), *starts = NEW(int, wish->blocks + 1);
    MPI_Aint *bytes = NEW(MPI_Aint, wish->blocks + 1);
    MPI_Datatype *types = NEW(MPI_Datatype, wish->blocks + 1);
    for (int i = 0; i <= wish->blocks; i++) {
        const struct block *block = &buffer->blocks[i];
        counts[i] = block->count;
        bytes[i] = block->offset;
        starts[i] = (int)(is_typed ? block->offset : block->offset / type_extent(block->type));
        types[i] = is_absolute && (is_typed || i == 0) ? type_at(block->type, buffer->address)
                                                       : block->type->handle;
        if (is_typed && i < wish->blocks)
            tell("%s, block %d: %d of %s at byte %d", wish->name, i, counts[i], block->type->text,
                 starts[i]);
    }
    if (wish->layout == LAYOUT_EVEN)
        tell("%s: %d of %s", wish->name, counts[0], buffer->blocks->type->text);
    else if (!is_typed)
        tell("%s: %s at %s of %s", wish->name, list_of(counts, wish->blocks),
             list_of(starts, wish->blocks), buffer->blocks->type->text);
    if (is_absolute) {
        tell("%s is MPI_BOTTOM, with the address in an hindexed around its datatype", wish->name);
        buffer->address = MPI_BOTTOM;
    }
    buffer->count = counts[0];
    buffer->type = types[0];
    buffer->counts = form_array(counts, wish->blocks + 1);
    buffer->displacements = form_array(starts, wish->blocks + 1);
    buffer->byte_displacements = bytes;
    buffer->types = types;
}

struct buffer *buffer_draw(struct buffer_wish wish)
{
    if (!wish.amounts) {
        wish.amounts = &wish.amount;
        wish.blocks = 1;
    }
    struct buffer *buffer = NEW(struct buffer, 1);
    *buffer = (struct buffer){.name = wish.name, .blocks = lay_out(&wish), .earlier = buffers};
    buffers = buffer;
    allocate_bytes(buffer, wish.blocks);
    make_arguments(buffer, &wish);
    return buffer;
}

void buffer_move(struct buffer *buffer, void *memory)
{
    buffer->bytes = memory;
    buffer->address = buffer->bytes - buffer->start;
    buffer_clear(buffer);
}

/* The pattern differs between buffers and ranks, so that a gap that was copied shows. */
void buffer_clear(struct buffer *buffer)
{
    const int pattern = 0x80 | (++last_pattern & 7) << 4 | (world_rank & 15);
    memset(buffer->bytes, pattern, buffer->size);
    memset(buffer->wanted, pattern, buffer->size);
    if (buffer->ignored)
        memset(buffer->ignored, false, buffer->size);
}

static unsigned char *ignored_of(struct buffer *buffer)
{
    if (!buffer->ignored)
        buffer->ignored = allocate(buffer->size);
    return buffer->ignored;
}

enum action { PUT, EXPECT, IGNORE };

static void visit(struct buffer *buffer, int block, int amount, const struct data *data,
                  enum action action)
{
    const struct type *type = buffer->blocks[block].type;
    const struct motif *motif = type->motif;
    MPI_Aint item = buffer->blocks[block].offset - buffer->start;
    for (long done = 0, index = 0, within = 0; done < amount; done++) {
        for (int member = 0; member < motif->length; member++, index++) {
            const struct element *element = motif->elements[member];
            const MPI_Aint at = item + type->offsets[within++];
            if (action == IGNORE) {
                memset(ignored_of(buffer) + at, true, (size_t)element->extent);
                continue;
            }
            const struct value value = data_at(data, element, index);
            element_store(element, buffer->wanted + at, value);
            if (action == PUT)
                element_store(element, buffer->bytes + at, value);
            else if (element_has_padding(element))
                element_mark_padding(element, ignored_of(buffer) + at);
            else if (buffer->ignored)
                memset(buffer->ignored + at, false, (size_t)element->extent);
        }
        if (within == type->length) {
            within = 0;
            item += type_extent(type);
        }
    }
}

void buffer_put(struct buffer *buffer, int block, int amount, struct data data)
{
    visit(buffer, block, amount, &data, PUT);
}

void buffer_expect(struct buffer *buffer, int block, int amount, struct data data)
{
    visit(buffer, block, amount, &data, EXPECT);
}

void buffer_ignore(struct buffer *buffer, int block, int amount)
{
    visit(buffer, block, amount, NULL, IGNORE);
}

void buffer_expect_one(struct buffer *buffer, long index, struct data data)
{
    const struct element *element = buffer->blocks->type->motif->elements[0];
    const MPI_Aint at = index * element->extent - buffer->start;
    element_store(element, buffer->wanted + at, data_at(&data, element, index));
    element_mark_padding(element, ignored_of(buffer) + at);
}

void buffer_check(const struct buffer *buffer)
{
    if (memcmp(buffer->bytes, buffer->wanted, buffer->size) == 0)
        return;
    size_t wrong = 0, first = 0;
    for (size_t i = buffer->size; i-- > 0;)
        if (buffer->bytes[i] != buffer->wanted[i] && !(buffer->ignored && buffer->ignored[i])) {
            wrong++;
            first = i;
        }
    if (wrong)
        journal_write(ENTRY_WRONG,
                      "%s has %zu wrong bytes: byte %ld is 0x%02x, and should be 0x%02x",
                      buffer->name, wrong, (long)first + (long)buffer->start, buffer->bytes[first],
                      buffer->wanted[first]);
}

void buffers_check(void)
{
    for (const struct buffer *buffer = buffers; buffer; buffer = buffer->earlier)
        buffer_check(buffer);
    guard_renew();
}

void buffers_forget(void)
{
    buffers = NULL;
    last_pattern = 0;
}
