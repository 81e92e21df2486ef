#include "shim/catalogue/registry.h"

#include "shim/support/job.h"
#include "shim/support/log.h"
#include "shim/support/spelling.h"

#include <stdlib.h>

bool fixes_are_counted;

const struct fix *registry_find(const char *id)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (spelling_distance(id, all_fixes[i]->id) == 0)
            return all_fixes[i];
    return NULL;
}

enum fix_state registry_plan(const struct fix *fix, const struct library *library, bool affected)
{
    const struct settings *given = settings();
    const enum toggle own = settings_toggle(fix->id);
    const enum toggle toggle = own == TOGGLE_UNSET ? given->fix : own;
    if (toggle == TOGGLE_OFF || fix->scope == SCOPE_SOURCE)
        return FIX_OFF;
    if (fix->scope == SCOPE_UNMENDED || (fix->opt_in && own == TOGGLE_UNSET))
        return affected && given->check != CHECK_OFF ? FIX_WATCHING : FIX_OFF;
    if (own == TOGGLE_ON)
        return FIX_ACTIVE;
    if (fix->scope == SCOPE_JOB && !given->all_ranks)
        return affected ? FIX_WATCHING : FIX_OFF;
    return affected || (toggle == TOGGLE_ON && library_is_known(library)) ? FIX_ACTIVE : FIX_OFF;
}

void registry_decide(const struct library *library)
{
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        if (fix_api(fix) != library->api)
            continue;
        const bool affected = fix_affects(fix, library) && (!fix->probe || fix->probe(library));
        const enum fix_state plan = registry_plan(fix, library, affected);
        const char *refusal = plan == FIX_ACTIVE && fix->prepare ? fix->prepare(library) : NULL;
        fix_records[i].is_affected = affected;
        fix_records[i].refusal = refusal;
        fix_records[i].state = refusal ? FIX_OFF : plan;
    }
}

static void tell(const struct fix *fix, const struct fix_record *record, const char *title)
{
    const struct log_field *fields = LOG_FIELDS(LOG_TEXT("fix", fix->id));
    const char *refusal = record->refusal;
    if (refusal && (log_is_verbose() || (fix_is_forced(fix) && job_rank() <= 0)))
        log_event("inactive", fields, "%s cannot act on %s: %s", fix->id, title, refusal);
    if (record->is_affected && record->state != FIX_ACTIVE &&
        settings_list_has(settings()->require, fix->id)) {
        log_fatal("%s has the fault %s, and its fix is required but not active%s%s", title, fix->id,
                  refusal ? ": " : "", refusal ? refusal : "");
        job_fail(EXIT_FAILURE);
    }
    if (record->state == FIX_ACTIVE && log_is_verbose())
        log_event("active", fields, "%s is active", fix->id);
    else if (record->state == FIX_WATCHING)
        log_note("%s is not active, and only warns of its fault", fix->id);
}

void registry_tell(const struct library *library)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == library->api)
            tell(all_fixes[i], &fix_records[i], library->title);
}

void registry_release(enum api api)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == api)
            fix_records[i].state = FIX_OFF;
}
