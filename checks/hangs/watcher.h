/* The thread that notices a long wait. The program's threads read no clock and take no lock: they
 * count their steps, and the watcher looks at those counts ten or more times in MPIMEND_HANG_AFTER.
 */
#pragma once

#include "checks/hangs/waiting.h"

/* Entering or leaving a call is a step. It is progress too, unless the call polls in vain. */
#define STEP UINT64_C(1)
#define PROGRESS (UINT64_C(1) << 44)

/* One for each thread that calls MPI. Only that thread writes these members. */
struct watched {
    _Atomic(uint64_t) steps;     /* a sum of those; odd while it is in a call */
    const void *frame;           /* how deep on the stack that call is */
    atomic_bool needs_attention; /* except this: the thread must report as it leaves a call */
    struct waiting waiting;
};

/* Add the calling thread, until it ends. NULL without memory. */
struct watched *watcher_admit(struct watched **own);

/* The thread has left a call, and needs attention. */
void watcher_report(struct watched *watched, bool has_progressed);

/* Start the watcher unless it runs. It ends with MPI, or with the last of the watched threads. */
void watcher_start(void);

/* Whether several of the program's threads may be in MPI at once. */
extern HIDDEN atomic_bool watcher_expects_threads;
