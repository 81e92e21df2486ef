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
    bool is_opt_in;    /* on these releases the fix is off until it is asked for */
};

/* One condition for a repair to work. All that is set in it must hold. `mpimend scan` tests the
 * same on a library's files. */
struct need {
    enum library_kind only_on; /* other libraries do not have this need */
    enum library_kind library;
    unsigned since, before;
    bool known_release, vendors_only;
    enum library_kind or_vendors; /* whose releases count as known here, if we have run them */
    bool release_build;           /* and not one of Open MPI's debug builds */
    bool is_for_part;             /* without it the fix still acts, but mends less */
    const char *function;         /* that the library exports */
    const char *inner_call; /* a shell pattern for a call to itself, which must reach a preload */
    bool (*holds)(const struct library *library); /* it may not call the library */
    const char *otherwise;                        /* the reason that the user is given */
};

/* What fix_engage means in a fix. */
enum sight {
    SIGHT_RISK,  /* this call might have gone wrong */
    SIGHT_FAULT, /* this call would have gone wrong */
    SIGHT_NONE,  /* the repair works inside the library, and does not see the calls that it mends */
};

/* These lie outside the row: the loader copies each page of rows, in every process of a cluster. */
#define RANGES(...) ((const struct range[]){__VA_ARGS__, {0}})
#define NEEDS(...) ((const struct need[]){__VA_ARGS__, {0}})

// clang-format off
/* Every release of a vendor that we have run. */
#define RANGE_INTEL_MPI {LIBRARY_INTEL_MPI, .since = VERSION(2021, 13, 0)}
#define RANGE_MVAPICH {LIBRARY_MVAPICH, .since = VERSION(4, 0, 0)}

#define NEED_MPICH {.library = LIBRARY_MPICH, .otherwise = "this fix works only with MPICH"}
#define NEED_MPICH_4 {.library = LIBRARY_MPICH, .function = "PMPI_Isendrecv_c", \
                      .otherwise = "this fix works only with MPICH 4 and later"}
#define NEED_OPEN_MPI {.library = LIBRARY_OPEN_MPI, .otherwise = "this fix works only with Open MPI"}
#define NEED_VENDORS_MPICH {.library = LIBRARY_MPICH, .vendors_only = true, \
                            .otherwise = "this fix is only for a vendor's MPICH"}
#define NEED_KNOWN_RELEASE {.known_release = true, .otherwise = "mpimend does not know this release"}
#define NEED_TESTED_RELEASE {.known_release = true, .or_vendors = LIBRARY_INTEL_MPI | LIBRARY_MVAPICH, \
                             .otherwise = "mpimend does not know this release"}
#define NEED_RELEASE_BUILD {.release_build = true, \
                            .otherwise = "this is a debug build, whose objects have another layout"}
#define NEED_INNER_CALL(name) {.inner_call = (name), \
    .otherwise = "the library's calls to itself bypass a preload (-Bsymbolic-functions)"}
// clang-format on

struct fix {
    const char *id;
    const char *summary; /* the symptom, in one line */
    const char *cause, *repair;
    const char *limits;   /* or NULL */
    const char *calls;    /* the program's calls that reach the fault, separated by spaces */
    const char *upstream; /* a report or a fix, or NULL */
    enum harm harm;
    enum fix_scope scope;
    enum sight sight;
    bool opt_in;
    bool has_job_wide_part;
    bool is_job_wide_on_vendors; /* whose messages we cannot imitate */
    bool is_partial;             /* its limits name cases of the fault that stay unmended */

    /* All of one API, whose library decides the fix. Its hooks may be on any API. */
    const struct range *affects;

    /* For a library in those ranges: whether this build of it has the fault. It is asked again
     * when the library has started. */
    bool (*probe)(const struct library *library);

    /* Forced on, a fix may meet any library of its API. */
    const struct need *needs;

    /* Runs before the library starts, where the needs are met and the fix is about to become
     * active. Returns NULL, or why it cannot act. Several threads may run it at once. */
    const char *(*prepare)(const struct library *library);

    /* For an active fix, and with the same result. A library that runs for sessions alone may start
     * and stop many times. */
    const char *(*after_start)(void);
    void (*before_stop)(void);

    enum order order;
    const struct hook *hooks;
    const struct hook *late_hooks; /* left off their calls until fix_arm */

    /* In place of the others, where the library has the fault and the fix cannot act. They change
     * nothing, and call fix_tell_refusal. */
    const struct hook *warning_hooks;
};

enum api fix_api(const struct fix *fix);
bool fix_is_job_wide_on(const struct fix *fix, const struct library *library);

/* Whether the settings say `on` for it, or a record does. */
bool fix_is_asked_for(const struct fix *fix);

/* That, or the library is a vendor's. What upstream's source shows then says nothing of it. */
bool fix_is_forced(const struct fix *fix);

/* Whether the settings say that every rank has the fix. See also fix_engage_on. */
bool fix_has_all_ranks(const struct fix *fix);
