#include "deep/support/case.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

int world_rank, world_size;

struct allocation {
    struct allocation *earlier;
    long double memory[];
};

static struct state {
    uint64_t key;
    unsigned without, used;
    const char *lacking;
    struct allocation *allocations;
} state;

void case_begin(uint64_t seed, uint64_t number, unsigned without_features)
{
    state = (struct state){.key = mix(mix(0, seed), number), .without = without_features};
}

void case_end(void)
{
    while (state.allocations) {
        struct allocation *last = state.allocations;
        state.allocations = last->earlier;
        free(last);
    }
}

void case_needs(bool is_present, const char *what)
{
    if (!is_present)
        state.lacking = what;
}

bool case_announce(const char *call)
{
    journal_write(ENTRY_CALL, "%s", call);
    if (state.lacking)
        journal_write(ENTRY_LACKS, "%s", state.lacking);
    return !state.lacking;
}

/* The finishing steps of SplitMix64. */
uint64_t mix(uint64_t one, uint64_t other)
{
    uint64_t bits = one + (other + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

uint64_t key_of(const char *topic, uint64_t index)
{
    uint64_t key = state.key;
    while (*topic)
        key = mix(key, (unsigned char)*topic++);
    return mix(key, index);
}

int roll_for(const char *topic, uint64_t index, int sides)
{
    return dice_roll(&(struct dice){key_of(topic, index)}, sides);
}

int roll(const char *topic, int sides)
{
    return roll_for(topic, 0, sides);
}

bool draws(enum feature feature, int percent)
{
    const unsigned bit = 1U << feature;
    if (state.without & bit || roll_for("feature", feature, 100) >= percent)
        return false;
    if (!(state.used & bit))
        journal_write(ENTRY_USES, "%d", feature);
    state.used |= bit;
    return true;
}

int dice_roll(struct dice *dice, int sides)
{
    dice->state = mix(dice->state, 0);
    return sides > 1 ? (int)(dice->state % (uint64_t)sides) : 0;
}

int *dice_shuffle(struct dice *dice, int count)
{
    int *order = NEW(int, count);
    for (int i = 0; i < count; i++) {
        const int other = dice_roll(dice, i + 1);
        order[i] = order[other];
        order[other] = i;
    }
    return order;
}

void *allocate(size_t size)
{
    struct allocation *allocation = calloc(1, sizeof *allocation + size);
    if (!allocation)
        journal_give_up(ENTRY_LACKS, "memory");
    allocation->earlier = state.allocations;
    state.allocations = allocation;
    return allocation->memory;
}

const char *text_of(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = allocate(size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *list_of(const int *numbers, int count)
{
    enum { MOST_SHOWN = 20 };
    const char *text = "";
    for (int i = 0; i < count && i < MOST_SHOWN; i++)
        text = text_of("%s%s%d", text, i ? ", " : "", numbers[i]);
    return text_of("{%s%s}", text, count > MOST_SHOWN ? ", ..." : "");
}
