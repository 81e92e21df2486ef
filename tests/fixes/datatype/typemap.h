/* Random messages, and the oracle for them. Beside each datatype stands the offset of every one
 * of its bytes, worked out from the constructor's arguments as the MPI standard defines them.
 * Only extents, which include the platform's padding, are asked of the library. */
#pragma once

#include "random.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BYTES = 100000, MOST_BLOCKS = 40, WIDEST = 1 << 21, MARGIN = 64, UNTOUCHED = 0xee };

struct typemap {
    MPI_Datatype type;
    bool derived;
    long extent;
    long low, high; /* the true bounds */
    size_t size;
    long *offsets;
};

static void map_bytes(struct typemap *map, long offset, size_t size)
{
    for (size_t i = 0; i < size; i++, offset++) {
        /* The room doubles whenever the size reaches a power of two. */
        if ((map->size & (map->size - 1)) == 0) {
            long *offsets = realloc(map->offsets, (2 * map->size + 1) * sizeof *offsets);
            if (!offsets)
                abort();
            map->offsets = offsets;
        }
        if (map->size == 0 || offset < map->low)
            map->low = offset;
        if (map->size == 0 || offset >= map->high)
            map->high = offset + 1;
        map->offsets[map->size++] = offset;
    }
}

/* Appends a block: `count` consecutive items of `item` from `offset`. */
static void map_block(struct typemap *map, const struct typemap *item, long offset, int count)
{
    for (int i = 0; i < count; i++)
        for (size_t byte = 0; byte < item->size; byte++)
            map_bytes(map, offset + i * item->extent + item->offsets[byte], 1);
}

static void map_free(struct typemap *map)
{
    if (map->derived)
        MPI_Type_free(&map->type);
    free(map->offsets);
}

static void map_basic(struct typemap *map)
{
    const struct {
        MPI_Datatype type;
        size_t size;
    } basics[] = {{MPI_CHAR, 1},   {MPI_SHORT, 2},   {MPI_INT, 4},
                  {MPI_DOUBLE, 8}, {MPI_INT64_T, 8}, {MPI_C_DOUBLE_COMPLEX, 16}};
    const int choice = between(0, 7);

    if (choice < 6) {
        map->type = basics[choice].type;
        map_bytes(map, 0, basics[choice].size);
    } else if (choice == 6) { /* a predefined type with a gap inside */
        map->type = MPI_SHORT_INT;
        map_bytes(map, 0, 2);
        map_bytes(map, 4, 4);
    } else { /* and one with a gap at its end */
        map->type = MPI_DOUBLE_INT;
        map_bytes(map, 0, 12);
    }
}

/* A count that is mostly small, and keeps `unit` times itself within the limit on size. */
static int some(size_t unit)
{
    const int wanted = one_in(5) ? between(1, one_in(4) ? 400 : MOST_BLOCKS) : between(1, 4);
    const int most = (int)(MOST_BYTES / (unit + 1));
    return wanted <= most ? wanted : 1;
}

static long gap(void)
{
    return one_in(4) ? 0 : between(1, 24);
}

/* The memory that `count` consecutive items reach over. */
static long reach(const struct typemap *item, int count)
{
    return item->high - item->low + (count - 1) * labs(item->extent);
}

static void map_vector(struct typemap *map, const struct typemap *item)
{
    const int length = some(item->size), count = some(item->size * (size_t)length);
    /* Open MPI's constructors take a stride of -1 byte to mean the item's extent. */
    const int sign = reach(item, length) > 1 && one_in(5) ? -1 : 1;
    long stride;

    if (one_in(2)) {
        const int items = sign * (length + between(0, 3));
        MPI_Type_vector(count, length, items, item->type, &map->type);
        stride = items * item->extent;
    } else {
        stride = sign * (reach(item, length) + gap());
        MPI_Type_create_hvector(count, length, stride, item->type, &map->type);
    }
    for (int i = 0; i < count; i++)
        map_block(map, item, i * stride, length);
}

/* Lays blocks out side by side, and then sometimes lists them in another order. */
static void place_blocks(int count, const struct typemap *const *items, const int *lengths,
                         MPI_Aint *offsets)
{
    const int first = one_in(3) ? between(0, count - 1) : 0;
    long next = between(-40, 40);

    for (int placed = 0; placed < count; placed++) {
        const int i = (first + placed) % count;
        offsets[i] = next - items[i]->low;
        next += reach(items[i], lengths[i] ? lengths[i] : 1) + gap();
    }
}

/* An indexed type from one kind of item, and a struct from several. */
static void map_blocks(struct typemap *map, const struct typemap *kinds, int kind_count)
{
    const struct typemap *items[MOST_BLOCKS] = {0};
    MPI_Datatype types[MOST_BLOCKS] = {0};
    MPI_Aint offsets[MOST_BLOCKS];
    int lengths[MOST_BLOCKS] = {0};
    size_t largest = 0;

    for (int i = 0; i < kind_count; i++)
        largest = kinds[i].size > largest ? kinds[i].size : largest;
    const int count = 1 + some(largest) % MOST_BLOCKS;
    const int common_length = one_in(3) ? some(largest * (size_t)count) : 0;
    for (int i = 0; i < count; i++) {
        items[i] = &kinds[between(0, kind_count - 1)];
        types[i] = items[i]->type;
        if (i == 0 || !one_in(12))
            lengths[i] = common_length ? common_length : some(largest * (size_t)count);
    }
    place_blocks(count, items, lengths, offsets);
    if (kind_count == 1)
        MPI_Type_create_hindexed(count, lengths, offsets, types[0], &map->type);
    else
        MPI_Type_create_struct(count, lengths, offsets, types, &map->type);
    for (int i = 0; i < count; i++)
        map_block(map, items[i], offsets[i], lengths[i]);
}

static void map_subarray(struct typemap *map, const struct typemap *item)
{
    int sizes[3], parts[3], starts[3];

    for (int d = 0; d < 3; d++) {
        parts[d] = between(1, item->size < 100 ? 9 : item->size < 10000 ? 2 : 1);
        starts[d] = between(0, 1);
        sizes[d] = starts[d] + parts[d] + between(0, 1);
    }
    MPI_Type_create_subarray(3, sizes, parts, starts, MPI_ORDER_C, item->type, &map->type);
    for (long z = starts[0]; z < starts[0] + parts[0]; z++)
        for (long y = starts[1]; y < starts[1] + parts[1]; y++)
            map_block(map, item, ((z * sizes[1] + y) * sizes[2] + starts[2]) * item->extent,
                      parts[2]);
}

/* With room to spare, backwards, or so narrow that the items interleave. */
static void map_resized(struct typemap *map, const struct typemap *item)
{
    const long roomy = reach(item, 1) + gap();
    const long extent = one_in(5) ? between(1, 16) : roomy > 1 && one_in(5) ? -roomy : roomy;

    MPI_Type_create_resized(item->type, between(-8, 8), extent, &map->type);
    map_block(map, item, 0, 1);
}

static struct typemap random_typemap(int depth)
{
    struct typemap map = {.derived = depth > 0}, items[3];
    const int choice = between(0, 8);
    const int item_count = depth == 0 ? 0 : choice <= 1 ? 3 : 1;

    for (int i = 0; i < item_count; i++)
        items[i] = random_typemap(i == 0 ? depth - 1 : between(0, depth - 1));
    if (depth == 0) {
        map_basic(&map);
    } else if (choice <= 2) {
        map_blocks(&map, items, item_count);
    } else if (choice <= 5) {
        map_vector(&map, items);
    } else if (choice == 6 && items->extent > 0) {
        map_subarray(&map, items);
    } else if (choice == 7) {
        const int count = some(items->size);
        MPI_Type_contiguous(count, items->type, &map.type);
        map_block(&map, items, 0, count);
    } else {
        map_resized(&map, items);
    }
    for (int i = 0; i < item_count; i++)
        map_free(&items[i]);
    MPI_Aint lb, extent;
    MPI_Type_get_extent(map.type, &lb, &extent);
    map.extent = extent;
    return map;
}

struct message {
    struct typemap item, whole;
    int count;
    size_t size, room;
    unsigned char *packed;   /* `size` bytes, and MARGIN more that belong to no message */
    unsigned char *expected; /* `room` bytes */
    unsigned char *memory;   /* `room` bytes, all UNTOUCHED */
    unsigned char *buffer;   /* the address to receive at */
};

static void message_free(struct message *message)
{
    map_free(&message->item);
    map_free(&message->whole);
    free(message->packed);
    free(message->expected);
    free(message->memory);
}

static void message_clear(const struct message *message)
{
    memset(message->memory, UNTOUCHED, message->room);
}

/* Fails if the message is too wide, or names a byte twice, which no receive may. */
static bool message_fill(struct message *message)
{
    const struct typemap *whole = &message->whole;

    if (whole->size == 0 || whole->high - whole->low > WIDEST)
        return false;
    message->size = whole->size;
    message->room = (size_t)(whole->high - whole->low) + 2 * (size_t)MARGIN;
    message->packed = calloc(message->size + MARGIN, 1);
    message->expected = memset(malloc(message->room), UNTOUCHED, message->room);
    message->memory = malloc(message->room);
    message->buffer = message->memory + MARGIN - whole->low;
    message_clear(message);
    for (size_t i = 0; i < whole->size; i++) {
        unsigned char *place = &message->expected[MARGIN + whole->offsets[i] - whole->low];
        if (*place != UNTOUCHED)
            return false;
        *place = message->packed[i] = (unsigned char)between(0, UNTOUCHED - 1);
    }
    return true;
}

static struct message random_message(long seed)
{
    random_seed(seed);
    for (;;) {
        struct message message = {.item = random_typemap(between(0, one_in(8) ? 8 : 3))};
        message.count = one_in(3) ? 1 : some(message.item.size);
        map_block(&message.whole, &message.item, 0, message.count);
        if (message_fill(&message)) {
            MPI_Type_commit(&message.item.type);
            return message;
        }
        message_free(&message);
    }
}

/* Whether every byte, and every gap, is as the type map has it. */
static bool message_arrived(const struct message *message)
{
    return memcmp(message->memory, message->expected, message->room) == 0;
}
