/* What the command line asks of a deep selftest. */
#pragma once

#include "cli/selftest/command.h"
#include "cli/selftest/deep_case.h"

struct deep_choices {
    unsigned seed, cases;
    unsigned ranks; /* or 0 for jobs of many sizes */
    bool harms_only, shrinks, as_json;
    bool is_replay;
    struct deep_case replayed;
    char *const *ids;     /* fixes for which to find a case that needs them */
    struct words command; /* how a replay's command line starts */
    const char *stack;    /* the MPI's name and release */
};
