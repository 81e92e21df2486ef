#include "shim/catalogue/fix.h"

#include "shim/catalogue/announce.h"
#include "shim/catalogue/require.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

#include <stdlib.h>

bool fix_is_active(const struct fix *fix)
{
    return registry_record(fix)->mode == FIX_ACTIVE;
}

void fix_arm(const struct fix *fix)
{
    routes_arm(&registry_record(fix)->late);
}

static bool is_news(const struct fix *fix)
{
    atomic_bool *const told = &registry_record(fix)->has_warned;
    return !*told && !atomic_exchange(told, true);
}

void fix_mends_part(const struct fix *fix, const char *reason)
{
    struct judgement judgement = registry_judgement(fix);
    judgement.obstacle = OBSTACLE_LIMITS;
    judgement.reason = reason;
    registry_revise(fix, judgement);
}

static void end_if_required(const struct fix *fix)
{
    if (!fix_is_required(fix) || registry_judgement(fix).presence == FAULT_ABSENT)
        return;
    log_fatal("the fix %s is required, and could not mend a call", fix->id);
    job_fail(EXIT_FAILURE);
}

void fix_give_up(const struct fix *fix, const char *reason)
{
    if (!is_news(fix))
        return;
    log_event("unmended", LOG_FIELDS(LOG_TEXT("fix", fix->id)),
              "this job may be affected by %s: %s. It is not mended here, because %s", fix->id,
              fix->summary, reason);
    end_if_required(fix);
}

void fix_tell_refusal(const struct fix *fix)
{
    if (!registry_record(fix)->has_warned)
        fix_give_up(fix, registry_judgement(fix).reason);
}

void fix_tell_withheld(const struct fix *fix)
{
    if (!is_news(fix))
        return;
    const struct log_field *fields = LOG_FIELDS(LOG_TEXT("fix", fix->id));
    if (fix->scope == SCOPE_UNMENDED)
        log_event("unmended", fields, "this job is affected by %s: %s. No preload can mend it",
                  fix->id, fix->summary);
    else if (fix->opt_in)
        log_event("unmended", fields, "this job is affected by %s: %s. Set %s=on to mend it",
                  fix->id, fix->summary, toggle_name(fix->id).text);
    else
        log_event("unmended", fields,
                  "this job is affected by %s: %s. The fix must act on every rank: start the "
                  "launcher with `mpimend run`, or set MPIMEND_ALL_RANKS=on",
                  fix->id, fix->summary);
    end_if_required(fix);
}

bool fix_meet(const struct fix *fix, bool speaks)
{
    struct fix_record *record = registry_record(fix);
    const enum fix_mode mode = record->mode;
    if (mode == FIX_ACTIVE && fixes_are_counted) {
        if (!record->has_mended && !atomic_exchange(&record->has_mended, true))
            announce_first_mend(fix);
        if (log_is_verbose())
            atomic_fetch_add_explicit(&record->calls, 1, memory_order_relaxed);
    }
    if (mode == FIX_WATCHING && speaks)
        fix_tell_withheld(fix);
    return mode == FIX_ACTIVE;
}
