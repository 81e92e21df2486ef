/* A fault's row in the catalogue. */
#pragma once

#include "shim/hooks/route.h"
#include "shim/libraries/library.h"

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
    const char *summary; /* the symptom, in one line */
    const char *cause, *repair;
    const char *limits;   /* or NULL */
    const char *calls;    /* the program's calls that reach the fault, separated by spaces */
    const char *upstream; /* a report or a fix, or NULL */
    enum harm harm;
    enum fix_scope scope;
    bool opt_in;

    /* All of one API, whose library decides the fix. Its hooks may be on any API. */
    const struct range *affects;

    /* For a library in those ranges: whether this build of it has the fault. */
    bool (*probe)(const struct library *library);

    /* Runs before the library starts, where the fix is about to become active. Forced on, that may
     * be any library of its API. Returns NULL, or why it cannot act on this one. Several threads
     * may run it at once. */
    const char *(*prepare)(const struct library *library);

    /* For an active fix. A library that runs for sessions alone may start and stop many times. */
    void (*after_start)(void);
    void (*before_stop)(void);

    enum order order;
    const struct hook *hooks;
    const struct hook *late_hooks; /* left off their calls until fix_arm */
};

/* Whether a library's version is in one of the fix's ranges. */
bool fix_affects(const struct fix *fix, const struct library *library);
enum api fix_api(const struct fix *fix);

/* Whether the settings say `on` for it, and not `auto`. */
bool fix_is_forced(const struct fix *fix);
