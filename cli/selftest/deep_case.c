#include "cli/selftest/deep_case.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

struct deep_case case_numbered(unsigned number, unsigned ranks)
{
    /* Open MPI changes many algorithms at 16 ranks. */
    enum { MANY = 16 };
    static const unsigned sizes[] = {2, 3, 4, 1, 2, 5, MANY, 2, 4, 3, 2, 7, 3};
    const unsigned job = number / CASES_PER_JOB, size = sizes[job % COUNT_OF(sizes)];
    const unsigned more = size == MANY ? job / COUNT_OF(sizes) % 4 : 0;
    return (struct deep_case){number, ranks ? ranks : size + more, ALL_FEATURES};
}

struct case_name case_name(const struct deep_case *which)
{
    struct case_name name;
    snprintf(name.text, sizeof name.text, which->features == ALL_FEATURES ? "%u.%u" : "%u.%u.%x",
             which->number, which->ranks, which->features);
    return name;
}

static bool read_field(const char **text, int base, unsigned most, unsigned *field)
{
    char *end;
    const unsigned long long value = strtoull(*text, &end, base);
    if (!isxdigit((unsigned char)**text) || end == *text || value > most)
        return false;
    *field = (unsigned)value;
    *text = end;
    return true;
}

bool case_parse(struct deep_case *which, const char *name)
{
    which->features = ALL_FEATURES;
    if (!read_field(&name, 10, INT_MAX, &which->number) || *name++ != '.' ||
        !read_field(&name, 10, MOST_RANKS, &which->ranks) || !which->ranks)
        return false;
    if (!*name)
        return true;
    return *name++ == '.' && read_field(&name, 16, ALL_FEATURES, &which->features) && !*name;
}

const char *feature_name(enum feature feature)
{
    static const char *const names[FEATURE_COUNT] = {
        [FEATURE_ALGORITHMS] = "algorithm",      [FEATURE_TRANSPORT] = "transport",
        [FEATURE_THREADS] = "threads",           [FEATURE_COMPANY] = "other calls",
        [FEATURE_IN_FLIGHT] = "several at once", [FEATURE_FREED_EARLY] = "freed early",
        [FEATURE_LARGE_COUNT] = "large count",   [FEATURE_COMPLETION] = "wait or test",
        [FEATURE_REPEATS] = "repeated",          [FEATURE_COMMUNICATOR] = "communicator",
        [FEATURE_BOTTOM] = "MPI_BOTTOM",         [FEATURE_IN_PLACE] = "in place",
        [FEATURE_SPARE_ROOM] = "spare room",     [FEATURE_PROC_NULL] = "MPI_PROC_NULL",
        [FEATURE_PAST_END] = "end of file",      [FEATURE_HINTS] = "hints",
        [FEATURE_DERIVED] = "derived type",      [FEATURE_NESTED] = "nested",
        [FEATURE_MIXED_TYPES] = "mixed types",   [FEATURE_STRUCT] = "struct",
        [FEATURE_ELEMENT] = "basic type",        [FEATURE_SIZE] = "size",
    };
    return names[feature];
}

const char *fate_name(enum fate fate)
{
    static const char *const names[] = {
        [FATE_UNKNOWN] = "not run", [FATE_PASS] = "pass",          [FATE_NOT_RUN] = "not run",
        [FATE_HANG] = "hang",       [FATE_WRONG] = "wrong result", [FATE_ERROR] = "false error",
        [FATE_CRASH] = "crash",
    };
    return names[fate];
}

const char *verdict_name(enum verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_NOT_RUN] = "not run", [VERDICT_RIGHT] = "right",
        [VERDICT_MENDED] = "mended",   [VERDICT_STILL_FAILING] = "still failing",
        [VERDICT_HARMED] = "harmed",
    };
    return names[verdict];
}

enum verdict trial_verdict(const struct trial *trial)
{
    if (trial->bare.fate == FATE_NOT_RUN || trial->mended.fate == FATE_NOT_RUN)
        return VERDICT_NOT_RUN;
    if (is_failure(&trial->mended))
        return is_failure(&trial->bare) ? VERDICT_STILL_FAILING : VERDICT_HARMED;
    return is_failure(&trial->bare) ? VERDICT_MENDED : VERDICT_RIGHT;
}

const struct outcome *trial_evidence(const struct trial *trial)
{
    return trial->bare.fate == FATE_NOT_RUN || trial_verdict(trial) == VERDICT_MENDED
               ? &trial->bare
               : &trial->mended;
}
