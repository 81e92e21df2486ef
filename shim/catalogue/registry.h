/* Every fix and check, and which of them are on in this process. */
#pragma once

#include "shim/catalogue/check.h"
#include "shim/catalogue/judge.h"
#include "shim/catalogue/service.h"

#include <stdatomic.h>

struct fix_record {
    struct judgement judgement; /* under a lock: see registry_judgement */
    bool is_judged;
    _Atomic(enum fix_mode) mode; /* the judgement's, for the path of a call */
    atomic_bool has_warned, has_mended;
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

/* Whether the log wants to hear of the calls that they mend. */
extern HIDDEN bool fixes_are_counted;

static inline enum fix_mode registry_mode(size_t index)
{
    return fix_records[index].mode;
}

struct fix_record *registry_record(const struct fix *fix);
struct judgement registry_judgement(const struct fix *fix);
void registry_revise(const struct fix *fix, struct judgement judgement);

/* The fix with this id, in any letter case and with _ for -; or NULL. */
const struct fix *registry_find(const char *id);

/* A library was found. Several threads may judge its fixes at once, and the first result stands. */
void registry_decide(const struct library *library);

/* It has started, or needs no start: judge again, and run the active fixes' after_start. */
void registry_start(const struct library *library);

/* It is gone. */
void registry_release(enum api api);
