#include "deep/support/exchange.h"

#include "deep/support/rounds.h"

static const struct exchange *exchange;

struct instance {
    struct buffer *send, *receive;
};

struct parcels parcels_make(int count)
{
    return (struct parcels){count, NEW(uint64_t, count)};
}

/* The lowest bit gives the direction, and has no part in the size. */
uint64_t label_between(int from, int to, bool is_symmetric)
{
    const bool is_swapped = is_symmetric && from > to;
    return mix(mix(0, (uint64_t)(is_swapped ? to : from)), (uint64_t)(is_swapped ? from : to))
               << 1 |
           is_swapped;
}

static bool is_even(void)
{
    return exchange->send_layout == LAYOUT_EVEN && exchange->receive_layout == LAYOUT_EVEN;
}

/* What the amounts of all blocks are multiples of. */
static int grain(void)
{
    return is_even() || exchange->amount % 4 ? exchange->amount : exchange->amount / 2;
}

static int amount_of(uint64_t label)
{
    static const int factors[] = {0, 1, 1, 1, 2, 2, 3};
    return grain() * (is_even() ? 1 : factors[roll_for("block", label >> 1, COUNT_OF(factors))]);
}

static struct buffer *draw_buffer(const char *name, struct parcels parcels, enum layout layout)
{
    if (parcels.count == ABSENT)
        return NULL;
    int *amounts = NEW(int, parcels.count);
    for (int i = 0; i < parcels.count; i++)
        amounts[i] = amount_of(parcels.labels[i]);
    /* A rank with no neighbours still gives the count that the others do. */
    const bool has_blocks = parcels.count || layout != LAYOUT_EVEN;
    return buffer_draw((struct buffer_wish){name, exchange->motif, grain(),
                                            has_blocks ? amounts : NULL, parcels.count,
                                            .layout = layout});
}

static void *make(void)
{
    struct instance *instance = NEW(struct instance, 1);
    if (exchange->place != PLACE_IN_RECEIVED)
        instance->send = draw_buffer("the send buffer", exchange->sent, exchange->send_layout);
    if (exchange->place != PLACE_IN_SENT)
        instance->receive =
            draw_buffer("the receive buffer", exchange->received, exchange->receive_layout);
    if (exchange->place != PLACE_APART)
        tell("the other buffer is MPI_IN_PLACE");
    return instance;
}

static void fill(void *memory, uint64_t key)
{
    const struct instance *instance = memory;
    struct buffer *source = instance->send ? instance->send : instance->receive;
    const int first = instance->send ? 0 : exchange->own_block;
    if (instance->receive)
        buffer_clear(instance->receive);
    for (int i = 0; i < exchange->sent.count; i++) {
        const uint64_t label = exchange->sent.labels[i];
        buffer_put(source, first + i, amount_of(label), (struct data){.key = mix(key, label)});
    }
    for (int i = 0; instance->receive && i < exchange->received.count; i++) {
        const uint64_t label = exchange->received.labels[i];
        if (label != LABEL_OF_NOBODY)
            buffer_expect(instance->receive, i, amount_of(label),
                          (struct data){.key = mix(key, label)});
    }
}

static void call(void *memory, MPI_Request *request)
{
    const struct instance *instance = memory;
    const struct buffer *other = exchange->place == PLACE_APART ? &buffer_absent : &buffer_in_place;
    exchange->call(instance->send ? instance->send : other,
                   instance->receive ? instance->receive : other, request);
}

void exchange_run(const struct exchange *planned)
{
    exchange = planned;
    rounds_run(&(struct rounds){.make = make, .fill = fill, .call = call});
    exchange = NULL;
}
