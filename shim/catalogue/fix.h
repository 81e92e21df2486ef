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

/* For after_start: here the fix mends only some calls, and gives up on the others. */
void fix_mends_part(const struct fix *fix, const char *reason);

/* This call may meet the fault, and is passed on as it is. The user is told why, once. If the
 * fix is required, the job ends. */
void fix_give_up(const struct fix *fix, const char *reason);

/* The same, where the reason is that the settings hold the fix back. */
void fix_tell_withheld(const struct fix *fix);

/* The same in a warning hook, where the reason is the one for which the fix cannot act. */
void fix_tell_refusal(const struct fix *fix);
