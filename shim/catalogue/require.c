#include "shim/catalogue/require.h"

#include "shim/catalogue/registry.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

#include <stdlib.h>

bool fix_is_required(const struct fix *fix)
{
    return fix->scope != SCOPE_SOURCE && settings_list_has(settings()->require, fix->id);
}

const struct fix *require_first(enum api api)
{
    for (size_t i = 0; settings()->require[0] && all_fixes[i]; i++)
        if (fix_api(all_fixes[i]) == api && fix_is_required(all_fixes[i]))
            return all_fixes[i];
    return NULL;
}

static _Noreturn void fail(const char *title, const struct fix *fix, struct judgement judgement)
{
    log_fatal("%s %s the fault %s, and its fix is required but %s: %s", title,
              judgement.presence == FAULT_PRESENT ? "has" : "may have", fix->id,
              judgement.mode == FIX_ACTIVE ? "mends only a part of it" : "not active",
              judgement.reason);
    job_fail(EXIT_FAILURE);
}

void require_check(const struct library *library)
{
    for (size_t i = 0; settings()->require[0] && all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        if (fix_api(fix) == library->api && fix_is_required(fix) &&
            !judgement_is_safe(registry_judgement(fix)))
            fail(library->title, fix, registry_judgement(fix));
    }
}

void require_refuse(enum api api, const struct object *object, const char *reason)
{
    const struct fix *fix = require_first(api);
    if (fix)
        fail(object->path, fix, (struct judgement){.presence = FAULT_UNKNOWN, .reason = reason});
}
