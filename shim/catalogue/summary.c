#include "shim/catalogue/summary.h"

#include "shim/catalogue/registry.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

#include <stdio.h>
#include <unistd.h>

static _Atomic(pid_t) owner;

/* The line that ties a job to its user and its program. */
void summary_record_job(void)
{
    static atomic_bool recorded;
    if (!log_is_syslog() || job_rank() > 0 || atomic_exchange(&recorded, true))
        return;
    char fixes[3072] = "";
    size_t used = 0;
    for (size_t i = 0; all_fixes[i] && used < sizeof fixes; i++)
        if (registry_mode(i) == FIX_ACTIVE)
            used += (size_t)snprintf(fixes + used, sizeof fixes - used, "%s%s", used ? "," : "",
                                     all_fixes[i]->id);
    const struct job_text user = job_user(), program = job_program();
    log_event("job",
              LOG_FIELDS(LOG_TEXT("user", user.text), LOG_TEXT("program", program.text),
                         LOG_TEXT("fixes", fixes)),
              "job=%s user=%s fixes=%s program=%s", job_id() ? job_id() : "none", user.text,
              used ? fixes : "none", program.text);
}

void summary_begin(void)
{
    if (atomic_exchange(&owner, getpid()) == 0)
        fixes_are_counted = log_keeps_records();
}

__attribute__((destructor)) static void report_at_exit(void)
{
    if (!owner || owner != getpid())
        return;
    summary_record_job();
    for (size_t i = 0; all_checks[i]; i++)
        if (check_is_on(all_checks[i]) && all_checks[i]->at_exit)
            all_checks[i]->at_exit();
    for (size_t i = 0; all_fixes[i]; i++) {
        const long long calls = (long long)fix_records[i].calls;
        if (calls)
            log_event("mended",
                      LOG_FIELDS(LOG_TEXT("fix", all_fixes[i]->id), LOG_NUMBER("calls", calls)),
                      "%s mended %lld call%s", all_fixes[i]->id, calls, calls == 1 ? "" : "s");
    }
}
