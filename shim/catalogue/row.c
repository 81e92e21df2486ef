#include "shim/catalogue/row.h"

#include "shim/settings/settings.h"

enum api fix_api(const struct fix *fix)
{
    return library_kind_api(fix->affects[0].library);
}

bool fix_is_job_wide_on(const struct fix *fix, const struct library *library)
{
    return fix->scope == SCOPE_JOB || (fix->is_job_wide_on_vendors && library->is_vendors);
}

bool fix_is_asked_for(const struct fix *fix)
{
    const enum toggle own = settings_toggle(fix->id);
    const struct library *library = library_of(fix_api(fix));
    return own == TOGGLE_ON || (library && stack_record_has(library->record, fix->id)) ||
           (own == TOGGLE_UNSET && settings()->fix == TOGGLE_ON);
}

bool fix_is_forced(const struct fix *fix)
{
    const struct library *library = library_of(fix_api(fix));
    return (library && library->vendor) || fix_is_asked_for(fix);
}

bool fix_has_all_ranks(const struct fix *fix)
{
    return settings()->all_ranks || settings_toggle(fix->id) == TOGGLE_ON;
}
