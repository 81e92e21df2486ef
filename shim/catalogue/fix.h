/* What a repair may ask of the core. */
#pragma once

#include "shim/catalogue/dispatch.h"
#include "shim/catalogue/registry.h"

bool fix_is_active(const struct fix *fix);

/* From now on, run the fix's late hooks too. */
void fix_arm(const struct fix *fix);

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

/* Whether the settings say that every rank has the fix. See also fix_engage_on. */
bool fix_has_all_ranks(const struct fix *fix);

/* This call may meet the fault, and is passed on as it is. The user is told why, once. */
void fix_give_up(const struct fix *fix, const char *reason);

/* The same, where the reason is that the settings hold the fix back. */
void fix_tell_withheld(const struct fix *fix);
