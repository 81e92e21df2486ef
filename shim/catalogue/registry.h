/* Every fix and check, and which of them are on in this process. */
#pragma once

#include "shim/catalogue/check.h"
#include "shim/catalogue/row.h"
#include "shim/catalogue/service.h"

#include <stdatomic.h>

enum fix_state {
    FIX_OFF,
    FIX_WATCHING, /* its hooks run, to tell a job that meets the fault why it is not mended */
    FIX_ACTIVE,
};

struct fix_record {
    _Atomic(enum fix_state) state;
    _Atomic(const char *) refusal;
    atomic_bool is_affected, told;
    struct arming late;
    atomic_ullong calls;
};

struct rule;

/* The build makes these from the definitions in the sources. Each ends with NULL. */
extern const struct fix *const all_fixes[];
extern const struct check *const all_checks[];
extern const struct rule *const all_rules[];
extern const struct service *const all_services[];

/* In the order of all_fixes, which is that of the ids. A group is a folder of patches/. */
extern struct fix_record fix_records[];
extern const char fix_groups[][16];

extern HIDDEN bool fixes_are_counted;

static inline enum fix_state registry_state(size_t index)
{
    return fix_records[index].state;
}

/* The fix with this id, in any letter case and with _ for -; or NULL. */
const struct fix *registry_find(const char *id);

/* What the settings make of a fix on a library, before the fix prepares itself. */
enum fix_state registry_plan(const struct fix *fix, const struct library *library, bool affected);

/* A library was found. Several threads may decide at once; then one of them tells the user, and
 * ends the job if a required fix is not active. */
void registry_decide(const struct library *library);
void registry_tell(const struct library *library);

/* It is gone. */
void registry_release(enum api api);
