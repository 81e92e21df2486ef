/* Seeded random numbers, a stream for each thread, the same on every machine. */
#pragma once

#include <stdlib.h>

static _Thread_local unsigned short random_state[3];

static inline void random_seed(long seed)
{
    random_state[0] = 0x330e;
    random_state[1] = (unsigned short)seed;
    random_state[2] = (unsigned short)(seed >> 16);
    nrand48(random_state);
}

/* From `low` to `high`, both included. */
static inline int between(int low, int high)
{
    return low + (int)(erand48(random_state) * (high - low + 1));
}

static inline int one_in(int n)
{
    return between(1, n) == 1;
}
