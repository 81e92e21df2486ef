/* What this rank knows of a window, and of the epochs that it has open there. */
#pragma once

#include "checks/arguments/rules.h"

/* A rank's part of a window. */
struct window_part {
    int64_t bytes, unit;
};

enum { TARGET_LOCKED = 1, TARGET_STARTED = 2 };

struct window {
    struct record record;
    int size;
    struct window_part
        *parts; /* with MPIMEND_CHECK=collective only, and not for a dynamic window */
    _Atomic(uint8_t) *targets; /* TARGET_ bits for each rank */
    atomic_int locks;
    atomic_bool locks_all, is_started, is_posted;
    atomic_bool is_fenced;      /* the last fence may have begun an epoch */
    atomic_bool has_fence_work; /* and it has, as a transfer shows */
};

/* NULL if we did not see it made. A null handle gets a finding. */
struct window *window_of(const struct symbol *symbol, mpi_win handle);

/* False for MPI_PROC_NULL, and after a finding for a rank that the window lacks. */
bool judge_target(const struct symbol *symbol, const struct window *window, int target);
