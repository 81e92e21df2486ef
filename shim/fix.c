#include "shim/fix.h"

#include "shim/entry.h"
#include "shim/log.h"
#include "shim/registry.h"
#include "shim/settings.h"

bool fixes_are_counted;

bool fix_affects(const struct fix *fix, const struct library *library)
{
    if (!library_is_known(library))
        return false;
    for (const struct range *range = fix->affects; range->library; range++) {
        if (library_is(library, range->library) && library->version >= range->since &&
            (!range->fixed_in || library->version < range->fixed_in))
            return true;
    }
    return false;
}

enum api fix_api(const struct fix *fix)
{
    return library_kind_api(fix->affects[0].library);
}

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

bool fix_is_forced(const struct fix *fix)
{
    const enum toggle own = settings_toggle(fix);
    return own == TOGGLE_ON || (own == TOGGLE_UNSET && settings()->fix == TOGGLE_ON);
}

void fix_arm(const struct fix *fix)
{
    /* Two flags, so that no thread returns while the old routes still stand. */
    struct fix_record *record = record_of(fix);
    if (record->rerouted)
        return;
    record->armed = true;
    entries_forget();
    record->rerouted = true;
}

static void tell_withheld(const struct fix *fix)
{
    const struct log_field *fields = LOG_FIELDS(LOG_TEXT("fix", fix->id));
    if (fix->scope == SCOPE_UNMENDED)
        log_event("unmended", fields, "this job meets %s, which no preload can mend: %s", fix->id,
                  fix->summary);
    else if (fix->opt_in)
        log_event("unmended", fields, "this job meets %s: %s. Set %s=on to mend it", fix->id,
                  fix->summary, toggle_name(fix).text);
    else
        log_event("unmended", fields,
                  "this job meets %s: %s. Every rank must take part in its repair: start the "
                  "launcher with `mpimend run`, or set MPIMEND_ALL_RANKS=on",
                  fix->id, fix->summary);
}

bool fix_meet(const struct fix *fix, bool speaks)
{
    struct fix_record *record = record_of(fix);
    const enum fix_state state = record->state;
    if (state == FIX_ACTIVE && fixes_are_counted)
        atomic_fetch_add_explicit(&record->calls, 1, memory_order_relaxed);
    if (state == FIX_WATCHING && speaks && !record->told && !atomic_exchange(&record->told, true))
        tell_withheld(fix);
    return state == FIX_ACTIVE;
}

bool fix_engage_all_ranks(const struct fix *fix, bool speaks)
{
    if (settings()->all_ranks || settings_toggle(fix) == TOGGLE_ON)
        return fix_engage(fix);
    if (speaks && !atomic_exchange(&record_of(fix)->told, true))
        tell_withheld(fix);
    return false;
}
