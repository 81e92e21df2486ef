/* What the generator and `mpimend selftest --deep` tell each other.
 *
 * The command starts a job with these variables:
 *   DEEP_SEED      the seed
 *   DEEP_CASES     NUMBER:WITHOUT,... where WITHOUT is a hexadecimal set of features to leave out
 *   DEEP_SECONDS   after this time the job takes no further case
 *   DEEP_PATIENCE  multiplies the time after which a case counts as hung
 *   DEEP_TELL      1 if each case is to describe itself
 * Each rank answers in the file journal.RANK, with lines "PLACE ENTRY TEXT", where PLACE is the
 * case's place in DEEP_CASES, or -1 after the last. Launchers lose the output of a job that
 * crashes; files keep it. */
#pragma once

/* So many consecutive cases have the same ranks and parameters, and can share a job. */
enum { CASES_PER_JOB = 100 };

/* What makes a case more than the simplest of its call. Shrinking takes them out in this order. */
enum feature {
    FEATURE_ALGORITHMS,
    FEATURE_TRANSPORT,
    FEATURE_THREADS,
    FEATURE_COMPANY,
    FEATURE_IN_FLIGHT,
    FEATURE_FREED_EARLY,
    FEATURE_LARGE_COUNT,
    FEATURE_COMPLETION,
    FEATURE_REPEATS,
    FEATURE_COMMUNICATOR,
    FEATURE_BOTTOM,
    FEATURE_IN_PLACE,
    FEATURE_SPARE_ROOM,
    FEATURE_PROC_NULL,
    FEATURE_PAST_END,
    FEATURE_HINTS,
    FEATURE_DERIVED,
    FEATURE_NESTED,
    FEATURE_MIXED_TYPES,
    FEATURE_STRUCT,
    FEATURE_ELEMENT,
    FEATURE_SIZE,
    FEATURE_COUNT
};

/* These are settled before MPI starts, so the cases of a job must agree on them. */
enum { JOB_FEATURES = 1 << FEATURE_ALGORITHMS | 1 << FEATURE_TRANSPORT | 1 << FEATURE_THREADS };

/* The capital letters are failures. */
enum entry {
    ENTRY_CALL = 'c',  /* the call that the case is about */
    ENTRY_BLAME = 'b', /* another call, to which failures now belong; or nothing, to end that */
    ENTRY_USES = 'u',  /* a feature's number */
    ENTRY_STORY = 's', /* a line of the case's description */
    ENTRY_LACKS = 'l', /* what this MPI would need to run the case */
    ENTRY_END = 'e',   /* every rank has finished the case */
    ENTRY_HANG = 'H',
    ENTRY_WRONG = 'W',
    ENTRY_ERROR = 'E',
    ENTRY_CRASH = 'C',
};
