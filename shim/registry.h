/* Every fix and check, and which of them are on in this process. */
#pragma once

#include "shim/check.h"
#include "shim/fix.h"

#include <stdatomic.h>

enum fix_state {
    FIX_OFF,
    FIX_WATCHING, /* its hooks run, to tell a job that meets the fault why it is not mended */
    FIX_ACTIVE,
};

struct fix_record {
    _Atomic(enum fix_state) state;
    atomic_bool told, armed, rerouted;
    atomic_ullong calls;
};

struct rule;

/* The build makes these from the definitions in patches/ and checks/. Each ends with NULL. */
extern const struct fix *const all_fixes[];
extern const struct check *const all_checks[];
extern const struct rule *const all_rules[];
extern struct fix_record fix_records[]; /* in the order of all_fixes */

static inline enum fix_state registry_state(size_t index)
{
    return fix_records[index].state;
}

/* The fix with this id, in any letter case and with _ for -; or NULL. */
const struct fix *registry_find(const char *id);
const char *registry_nearest_id(const char *id);

/* What the settings make of a fix on a library, before the fix prepares itself. */
enum fix_state registry_plan(const struct fix *fix, const struct library *library, bool affected);

/* A library was found, or is gone. */
void registry_decide(const struct library *library);
void registry_release(enum api api);
