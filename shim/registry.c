#include "shim/registry.h"

#include "shim/job.h"
#include "shim/lifecycle.h"
#include "shim/log.h"
#include "shim/spelling.h"

#include <stdlib.h>

const struct fix *registry_find(const char *id)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (spelling_distance(id, all_fixes[i]->id) == 0)
            return all_fixes[i];
    return NULL;
}

const char *registry_nearest_id(const char *id)
{
    struct nearest nearest = {.typed = id};
    const char *best = "";
    for (size_t i = 0; all_fixes[i]; i++)
        if (nearest_offer(&nearest, all_fixes[i]->id))
            best = all_fixes[i]->id;
    return best;
}

enum fix_state registry_plan(const struct fix *fix, const struct library *library, bool affected)
{
    const struct settings *given = settings();
    const enum toggle own = settings_toggle(fix);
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

static void tell_refusal(const struct fix *fix, const struct library *library, const char *reason)
{
    const bool forced = fix_is_forced(fix);
    if (log_is_verbose() || (forced && job_rank() <= 0))
        log_event("inactive", LOG_FIELDS(LOG_TEXT("fix", fix->id)), "%s cannot act on %s: %s",
                  fix->id, library->title, reason);
}

static enum fix_state decide(const struct fix *fix, const struct library *library)
{
    const bool affected = fix_affects(fix, library) && (!fix->probe || fix->probe(library));
    enum fix_state state = registry_plan(fix, library, affected);
    const char *refusal = state == FIX_ACTIVE && fix->prepare ? fix->prepare(library) : NULL;
    if (refusal) {
        tell_refusal(fix, library, refusal);
        state = FIX_OFF;
    }
    if (affected && state != FIX_ACTIVE && settings_list_has(settings()->require, fix->id)) {
        log_fatal("%s has the fault %s, and its fix is required but not active%s%s", library->title,
                  fix->id, refusal ? ": " : "", refusal ? refusal : "");
        job_fail(EXIT_FAILURE);
    }
    return state;
}

void registry_decide(const struct library *library)
{
    lifecycle_begin();
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        if (fix_api(fix) != library->api)
            continue;
        const enum fix_state state = decide(fix, library);
        fix_records[i].state = state;
        if (state == FIX_ACTIVE && log_is_verbose())
            log_event("active", LOG_FIELDS(LOG_TEXT("fix", fix->id)), "%s is active", fix->id);
        else if (state == FIX_WATCHING)
            log_note("%s only watches for its fault", fix->id);
    }
}

void registry_release(enum api api)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == api)
            fix_records[i].state = FIX_OFF;
}
