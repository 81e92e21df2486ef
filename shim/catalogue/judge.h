/* The state of a fix, for one library and the settings. The log, MPIMEND_REQUIRE, `scan` and
 * `selftest` all show what is decided here. */
#pragma once

#include "shim/catalogue/row.h"

enum presence {
    FAULT_ABSENT,
    FAULT_UNKNOWN,  /* we do not know the library */
    FAULT_POSSIBLE, /* only some builds have it, or this is a pre-release of the first that did */
    FAULT_PRESENT,
};

enum fix_state {
    STATE_NOT_AFFECTED,
    STATE_MENDED,
    STATE_PARTLY_MENDED,
    STATE_UNMENDED,
    STATE_UNKNOWN,
};

/* What keeps a fault from being wholly mended. */
enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_LIMITS, /* of the repair itself */
    OBSTACLE_NEED,   /* this library or its parameters lack what the repair needs */
    OBSTACLE_JOB_WIDE,
    OBSTACLE_OPT_IN,
    OBSTACLE_TURNED_OFF,
    OBSTACLE_NO_FIX,
    OBSTACLE_UNKNOWN_LIBRARY,
    OBSTACLE_UNREACHABLE, /* by any preload */
};

/* Which of its hooks run. */
enum fix_mode {
    FIX_OFF,
    FIX_REFUSED,  /* its warning hooks */
    FIX_WATCHING, /* its hooks, but only to tell a job that meets the fault why it is not mended */
    FIX_ACTIVE,
};

struct judgement {
    enum presence presence;
    enum fix_mode mode;
    enum obstacle obstacle;
    const char *reason; /* the obstacle in words */
};

/* From the library's kind and version, or its record. It calls nothing, so a row with a probe is
 * only possible. */
enum presence fault_presence(const struct fix *fix, const struct library *library);

struct judgement fix_judge(const struct fix *fix, const struct library *library,
                           enum presence presence);

/* What becomes of a judgement when the fix turns out unable to act. */
struct judgement judgement_refused(struct judgement judgement, enum obstacle obstacle,
                                   const char *reason);

enum fix_state judgement_state(struct judgement judgement);
const char *state_name(enum fix_state state);

/* For MPIMEND_REQUIRE: the fault is known to be absent, or the fix to act with all that it needs.
 */
bool judgement_is_safe(struct judgement judgement);
