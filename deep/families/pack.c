/* Packing and unpacking, in the library's own format and in external32. */
#include "deep/families/families.h"
#include "deep/support/buffer.h"
#include "deep/support/external32.h"
#include "deep/support/rounds.h"

#include <string.h>

enum { GUARD_BYTES = 64, PATTERN = 0xa5 };

static struct buffer *draw_buffer(const char *name, const struct motif *motif, int amount)
{
    return buffer_draw((struct buffer_wish){.name = name, motif, .amount = amount});
}

static unsigned char *patterned(long size)
{
    return memset(allocate((size_t)size + GUARD_BYTES), PATTERN, (size_t)size + GUARD_BYTES);
}

static void check_guard(const unsigned char *packed, long size)
{
    for (long i = size; i < size + GUARD_BYTES; i++)
        if (!expect("a byte after the packed data", packed[i], PATTERN))
            return;
}

/* As the form takes it. */
union position {
    int narrow;
    MPI_Count wide;
};

static long position_value(const union position *position)
{
    return form_is_large ? (long)position->wide : position->narrow;
}

/* A datatype without elements adds nothing to a packing unit. */
static void add_empty_type(bool is_packing, void *packed, int size, union position *position)
{
    MPI_Datatype empty;
    int nothing = 0;
    tell("one item of contiguous(0, MPI_INT) comes first");
    MPI_Type_contiguous(0, MPI_INT, &empty);
    MPI_Type_commit(&empty);
    if (is_packing)
        SIZED(MPI_Pack, &nothing, 1, empty, packed, size, (void *)position, MPI_COMM_WORLD);
    else
        SIZED(MPI_Unpack, packed, size, (void *)position, &nothing, 1, empty, MPI_COMM_WORLD);
    MPI_Type_free(&empty);
}

static void pack_and_unpack(const struct motif *motif, int amount)
{
    const int count = draws(FEATURE_REPEATS, 40) ? MOST_IN_FLIGHT : 1;
    const bool has_empty_type = draws(FEATURE_NESTED, 50) && roll("empty", 6) == 0;
    struct buffer *out = draw_buffer("the packed buffer", motif, amount);
    struct buffer *in = draw_buffer("the unpacked buffer", motif, amount);
    tell("the packing unit is of %d such buffers, and MPI_Unpack reads it back", count);
    int size;
    MPI_Pack_size(out->count, out->type, MPI_COMM_WORLD, &size);
    size *= count;
    unsigned char *packed = patterned(size);

    union position end = {.wide = 0}, position = {.wide = 0};
    if (has_empty_type)
        add_empty_type(true, packed, size, &end);
    for (int i = 0; i < count; i++) {
        buffer_put(out, 0, amount, (struct data){.key = data_key(0, i)});
        SIZED(MPI_Pack, out->address, out->count, out->type, packed, size, (void *)&end,
              MPI_COMM_WORLD);
    }
    check_guard(packed, size);
    size = (int)position_value(&end);
    if (has_empty_type)
        add_empty_type(false, packed, size, &position);
    for (int i = 0; i < count; i++) {
        buffer_expect(in, 0, amount, (struct data){.key = data_key(0, i)});
        SIZED(MPI_Unpack, packed, size, (void *)&position, in->address, in->count, in->type,
              MPI_COMM_WORLD);
        buffers_check();
    }
    expect("the position after unpacking", position_value(&position), size);
}

static void pack_external(const struct motif *motif, int amount)
{
    const struct data data = {.key = data_key(0, 0), .is_portable = true};
    const long size = external32_size(motif, amount);
    const unsigned char *wanted = external32_of(motif, amount, data);
    struct buffer *out = draw_buffer("the packed buffer", motif, amount);
    unsigned char *packed = patterned(size);
    MPI_Aint bound, position = 0;
    buffer_put(out, 0, amount, data);
    SIZED(MPI_Pack_external_size, "external32", out->count, out->type, (void *)&bound);
    if (!expect("the result of MPI_Pack_external_size", bound, size))
        return;
    SIZED(MPI_Pack_external, "external32", out->address, out->count, out->type, packed, size,
          (void *)&position);
    expect("the position after packing", position, size);
    for (long i = 0; i < size; i++)
        if (packed[i] != wanted[i]) {
            expect(text_of("packed byte %ld", i), packed[i], wanted[i]);
            break;
        }
    check_guard(packed, size);
    buffers_check();
}

static void unpack_external(const struct motif *motif, int amount)
{
    const struct data data = {.key = data_key(0, 0), .is_portable = true};
    const long size = external32_size(motif, amount);
    struct buffer *in = draw_buffer("the unpacked buffer", motif, amount);
    MPI_Aint position = 0;
    buffer_expect(in, 0, amount, data);
    SIZED(MPI_Unpack_external, "external32", external32_of(motif, amount, data), size,
          (void *)&position, in->address, in->count, in->type);
    expect("the position after unpacking", position, size);
    buffers_check();
}

void pack_case(void)
{
    static const struct call {
        const char *name;
        void (*run)(const struct motif *motif, int amount);
    } calls[] = {
        {"MPI_Pack", pack_and_unpack},
        {"MPI_Pack", pack_and_unpack},
        {"MPI_Pack_external", pack_external},
        {"MPI_Unpack_external", unpack_external},
    };
    const struct call *call = &PICK("call", calls);
    form_draw_size();
    const struct motif *motif = motif_draw(SORT_ANY);
    if (case_announce(call->name))
        call->run(motif, amount_draw(motif, 4 * world_size, 20));
}
