/* One reproducer, run bare and then mended. */
#pragma once

#include "cli/selftest/workspace.h"

/* In the order of their gravity: a fix has the gravest result of its reproducers. */
enum result {
    RESULT_NONE,
    RESULT_NOT_RUN,
    RESULT_NOT_AFFECTED,
    RESULT_MENDED,
    RESULT_NEEDS_TOGGLE,
    RESULT_REFUSED,
    RESULT_STILL_FAILING,
};

struct proof {
    enum result result;
    char remark[160];
};

struct proof prove(struct workspace *workspace, const struct reproducer *reproducer);
