/* Run cases in as few jobs as their failures allow, and blame no case for another's damage. */
#pragma once

#include "cli/selftest/deep_job.h"

struct manners {
    struct manner bare, mended;
    json_t *harms; /* for each call, how many harms have been confirmed */
};

/* Gives each case of one job its outcome. */
void cases_settle(struct manner *manner, const struct deep_case *cases, size_t count,
                  struct outcome *outcomes);

/* In a job of its own. */
struct outcome case_run_alone(struct manner *manner, const struct deep_case *which);

/* For cases that can share a job. With `harms_only`, one that passes mended is not run bare. */
void trials_run(struct manners *manners, struct trial *trials, size_t count, bool harms_only);

/* If the trial looks harmed, runs it until that is certain, or changes its outcomes. */
void trial_confirm_harm(struct manners *manners, struct trial *trial);

struct trial trial_run_alone(struct manners *manners, const struct deep_case *which);
