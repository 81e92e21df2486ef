/* Build the generator, start one job of it, and read its ranks' journals. */
#pragma once

#include "cli/selftest/deep_case.h"
#include "cli/selftest/workspace.h"
#include "cli/support/cli.h"

/* False, after a message, if it does not build. */
bool generator_build(const struct workspace *workspace);

struct tally {
    unsigned unrepeated;  /* failures that a fresh job did not show again */
    unsigned bad_endings; /* jobs that failed after all their cases had passed */
    double seconds;
};

/* A way to run cases, such as bare. */
struct manner {
    const struct workspace *workspace;
    unsigned seed;
    bool is_bare;
    struct words environment;
    json_t *confirmed; /* the failures that a fresh job has shown, as keys */
    struct tally tally;
};

struct manner manner_make(const struct workspace *workspace, unsigned seed, bool is_bare);
void manner_release(struct manner *manner);

struct job {
    /* They have the same ranks, the same JOB_FEATURES and the same number / CASES_PER_JOB. */
    const struct deep_case *cases;
    size_t count;
    bool is_patient; /* it waits longer before it calls a case hung */
    json_t *story;   /* an array that gets an array of lines for each rank, or NULL */
};

/* A crash or a hang ends the job. Returns how many cases got an outcome, which is at least one. */
size_t job_run(struct manner *manner, const struct job *job, struct outcome *outcomes);
