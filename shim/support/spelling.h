/* Suggestions for mistyped names. */
#pragma once

#include "shim/support/base.h"

/* The edits between two words, where letter case and the difference of - and _ are none. */
size_t spelling_distance(const char *a, const char *b);

struct nearest {
    const char *typed;
    size_t distance;
    bool any;
};

/* Whether this candidate is the nearest so far. */
bool nearest_offer(struct nearest *nearest, const char *candidate);
