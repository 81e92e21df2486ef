/* The thread that notices a long wait. The program's threads read no clock and take no lock: they
 * count their steps, and the watcher looks at those counts ten or more times in MPIMEND_HANG_AFTER.
 */
#pragma once

#include "checks/hangs/waiting.h"

/* One for each thread that calls MPI. Only that thread writes these members. */
struct watched {
    _Atomic(uint64_t) steps;    /* odd while it is in a call */
    _Atomic(uint64_t) progress; /* changes with any call but a poll that finds nothing */
    const void *frame;          /* how deep on the stack that call is */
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
