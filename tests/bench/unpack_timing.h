/* The least time of many short trials: other work on the machine only ever adds to a trial. */
#pragma once

#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

static inline void keep_least(double *least, double start, int calls)
{
    const double each = (now() - start) / calls;
    if (*least == 0 || each < *least)
        *least = each;
}

/* Memory whose pages are already there. */
static inline char *touched(size_t size)
{
    void *memory = NULL;
    if (posix_memalign(&memory, 4096, size) != 0)
        abort();
    return memset(memory, 1, size);
}
