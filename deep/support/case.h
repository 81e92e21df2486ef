/* The case under way: its random choices, and its memory. */
#pragma once

#include "deep/support/journal.h"

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof *(array)))

extern int world_rank, world_size;

void case_begin(uint64_t seed, uint64_t number, unsigned without_features);
void case_end(void);

/* Names the call that the case is about, and returns true, unless this MPI lacks something. */
bool case_announce(const char *call);
void case_needs(bool is_present, const char *what);

uint64_t mix(uint64_t one, uint64_t other);

/* A choice depends on the case, the topic and the index, and on no earlier choice. So each rank can
 * work out what another has drawn, and a case keeps its shape when a feature is taken out. */
uint64_t key_of(const char *topic, uint64_t index);
int roll_for(const char *topic, uint64_t index, int sides);
int roll(const char *topic, int sides);
#define PICK(topic, array) ((array)[roll(topic, COUNT_OF(array))])

/* True in so many of a hundred cases, unless the feature has been taken out. */
bool draws(enum feature feature, int percent);

/* A run of choices, for what is drawn step by step. */
struct dice {
    uint64_t state;
};
int dice_roll(struct dice *dice, int sides);

/* 0 to count - 1 in a random order. */
int *dice_shuffle(struct dice *dice, int count);

/* Zeroed memory, and text, that last until the case ends. For the main thread only. */
void *allocate(size_t size);
#define NEW(type, count) ((type *)allocate(sizeof(type) * (size_t)(count)))
PRINTF_LIKE(1, 2) const char *text_of(const char *format, ...);
const char *list_of(const int *numbers, int count);
