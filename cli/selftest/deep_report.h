/* What a deep selftest has found, as text and as JSON. */
#pragma once

#include "cli/selftest/deep_choices.h"
#include "cli/selftest/deep_witness.h"

/* The cases of one call that have the same verdict. */
struct kind {
    enum verdict verdict;
    unsigned count;
    struct trial sample;
};

struct findings {
    unsigned counts[VERDICT_COUNT];
    struct trial *failures;
    size_t failure_count;
    struct kind *kinds; /* the gravest and commonest first, once they are sorted */
    size_t kind_count;
    struct witness *witnesses;
    size_t witness_count;
    json_t *not_run;           /* a count for each reason */
    struct tally bare, mended; /* before any shrinking */
};

/* How many of the sorted kinds the report will show. */
size_t report_kinds_shown(const struct deep_choices *choices, const struct findings *findings);

void report_findings(const struct deep_choices *choices, const struct findings *findings);

/* `story` has an array of lines for each rank. */
void report_replay(const struct deep_choices *choices, const struct trial *trial, json_t *story);
