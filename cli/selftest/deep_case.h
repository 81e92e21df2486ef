/* A case of the deep selftest, and what can come of it. */
#pragma once

#include "deep/support/protocol.h"
#include "shim/support/base.h"

enum { ALL_FEATURES = (1 << FEATURE_COUNT) - 1, MOST_RANKS = 4096, CALL_ROOM = 48 };

/* With the seed, this is all that decides what a case does. */
struct deep_case {
    unsigned number, ranks;
    unsigned features; /* that it may draw */
};

/* `ranks` is 0 for the size that the case's job has by default. */
struct deep_case case_numbered(unsigned number, unsigned ranks);

/* NUMBER.RANKS.FEATURES, as --case takes it. Without features, a case may draw all. */
struct case_name {
    char text[32];
};
struct case_name case_name(const struct deep_case *which);
bool case_parse(struct deep_case *which, const char *name);

const char *feature_name(enum feature feature);

/* Failures are in the order in which one rank's may cause another's, the cause last. */
enum fate { FATE_UNKNOWN, FATE_PASS, FATE_NOT_RUN, FATE_HANG, FATE_WRONG, FATE_ERROR, FATE_CRASH };

struct outcome {
    enum fate fate;
    unsigned features;       /* that it drew */
    char call[CALL_ROOM];    /* that the case is about */
    char culprit[CALL_ROOM]; /* in which it failed: that call, or one that it needs */
    char detail[240];
};

const char *fate_name(enum fate fate);

static inline bool is_failure(const struct outcome *outcome)
{
    return outcome->fate >= FATE_HANG;
}

/* In the order of their gravity. */
enum verdict {
    VERDICT_NOT_RUN,
    VERDICT_RIGHT,
    VERDICT_MENDED,
    VERDICT_STILL_FAILING,
    VERDICT_HARMED,
    VERDICT_COUNT
};

const char *verdict_name(enum verdict verdict);

/* A case, bare and mended. */
struct trial {
    struct deep_case which;
    struct outcome bare, mended;
};

enum verdict trial_verdict(const struct trial *trial);

/* The outcome that explains the verdict. */
const struct outcome *trial_evidence(const struct trial *trial);
