/* Which fix does a mended case need? */
#pragma once

#include "cli/selftest/deep_trial.h"

/* A case that fails when this fix alone is off. */
struct witness {
    const struct fix *fix;
    bool is_found;
    struct deep_case which;
    struct outcome outcome;
};

/* Looks among the trials of one job, for the witnesses that are not found yet. */
void witnesses_find(struct witness *witnesses, size_t count, const struct manner *mended,
                    const struct trial *trials, size_t trial_count);
