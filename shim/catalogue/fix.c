#include "shim/catalogue/fix.h"

#include "shim/settings/settings.h"
#include "shim/support/log.h"

static struct fix_record *record_of(const struct fix *fix)
{
    size_t index = 0;
    while (all_fixes[index] != fix)
        index++;
    return &fix_records[index];
}

bool fix_is_active(const struct fix *fix)
{
    return record_of(fix)->state == FIX_ACTIVE;
}

bool fix_has_all_ranks(const struct fix *fix)
{
    return settings()->all_ranks || settings_toggle(fix->id) == TOGGLE_ON;
}

void fix_arm(const struct fix *fix)
{
    routes_arm(&record_of(fix)->late);
}

static bool is_news(const struct fix *fix)
{
    atomic_bool *const told = &record_of(fix)->told;
    return !*told && !atomic_exchange(told, true);
}

void fix_give_up(const struct fix *fix, const char *reason)
{
    if (is_news(fix))
        log_event("unmended", LOG_FIELDS(LOG_TEXT("fix", fix->id)),
                  "this job may be affected by %s: %s. It is not mended here, because %s", fix->id,
                  fix->summary, reason);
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
}

bool fix_meet(const struct fix *fix, bool speaks)
{
    struct fix_record *record = record_of(fix);
    const enum fix_state state = record->state;
    if (state == FIX_ACTIVE && fixes_are_counted)
        atomic_fetch_add_explicit(&record->calls, 1, memory_order_relaxed);
    if (state == FIX_WATCHING && speaks)
        fix_tell_withheld(fix);
    return state == FIX_ACTIVE;
}
