/* A fault's row in the catalogue, and what its repair may ask of the core. */
#pragma once

#include "shim/chain.h"
#include "shim/library.h"

enum harm { HARM_WRONG_RESULT, HARM_CRASH, HARM_HANG, HARM_ERROR, HARM_BUILD_FAILURE };

enum fix_scope {
    SCOPE_RANK,     /* works beside a rank without the preload */
    SCOPE_JOB,      /* changes the wire, so every rank must have it */
    SCOPE_UNMENDED, /* no preload can mend it safely; its hooks warn in the diagnostic mode */
    SCOPE_SOURCE,   /* mended by `mpimend patch-source` */
};

struct range {
    enum library_kind library;
    unsigned since;
    unsigned fixed_in; /* 0 where no release has the fix */
};

/* These lie outside the row: the loader copies each page of rows, in every process of a cluster. */
#define RANGES(...) ((const struct range[]){__VA_ARGS__, {0}})

struct fix {
    const char *id;
    const char *summary;  /* the symptom, in one line */
    const char *details;  /* the cause, the repair and its limits, for `list ID` and the manual */
    const char *calls;    /* the program's calls that reach the fault, parted by spaces */
    const char *upstream; /* a report or a fix, or NULL */
    enum harm harm;
    enum fix_scope scope;
    bool opt_in;

    /* All of one API, whose library decides the fix. Its hooks may be on any API. */
    const struct range *affects;

    /* For a library in those ranges: whether this build of it has the fault. */
    bool (*probe)(const struct library *library);

    /* Runs before the library starts, where the fix is about to become active. Forced on, that may
     * be any library of its API. Returns NULL, or why it cannot act on this one. */
    const char *(*prepare)(const struct library *library);

    /* For an active fix. The first two run at each start, such as each session's. */
    void (*before_start)(void);
    void (*after_each_start)(void);
    void (*after_start)(void);
    void (*before_stop)(void);

    const struct hook *hooks;
    const struct hook *late_hooks; /* left off their calls until fix_arm */
};

/* Whether a library's version is in one of the fix's ranges. */
bool fix_affects(const struct fix *fix, const struct library *library);
enum api fix_api(const struct fix *fix);

bool fix_is_active(const struct fix *fix);

/* Whether the settings say `on` for it, and not `auto`. */
bool fix_is_forced(const struct fix *fix);

/* From now on, run the fix's late hooks too. */
void fix_arm(const struct fix *fix);

extern HIDDEN bool fixes_are_counted;
bool fix_meet(const struct fix *fix, bool speaks);

/* A hook has found that this call would meet the fault: may it mend the call? If so, the call is
 * counted. If not, the user is told why, once, by each process where `speaks` is true. */
static inline bool fix_engage_as(const struct fix *fix, bool speaks)
{
    return LIKELY(fix->scope == SCOPE_RANK && !fix->opt_in && !fixes_are_counted) ||
           fix_meet(fix, speaks);
}

static inline bool fix_engage(const struct fix *fix)
{
    return fix_engage_as(fix, true);
}

/* The same, for the calls that a SCOPE_RANK fix can mend only by changing the wire. */
bool fix_engage_all_ranks(const struct fix *fix, bool speaks);

/* In before_start: set a library's parameter in the environment for the length of its start.
 * False if the user has set it, whose value stays. */
bool library_parameter(const char *name, const char *value);
