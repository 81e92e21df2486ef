#include "shim/lifecycle.h"

#include "shim/job.h"
#include "shim/log.h"
#include "shim/parameter.h"
#include "shim/registry.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

enum moment { BEFORE_START, AFTER_EACH_START, AFTER_START, BEFORE_STOP };

static _Atomic(pid_t) owner TOUCHED_BY_ALL;

/* Sessions may start in several threads at once, and one library's start may start another. */
static pthread_mutex_t start_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static unsigned start_depth;
static enum library_state state_before_start[API_COUNT];
static unsigned starts_under_way[API_COUNT];

static void run(void (*action)(void))
{
    const int host_errno = errno;
    if (action)
        action();
    errno = host_errno;
}

static void run_all(enum api api, enum moment moment)
{
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        void (*const actions[])(void) = {fix->before_start, fix->after_each_start, fix->after_start,
                                         fix->before_stop};
        if (registry_state(i) == FIX_ACTIVE && fix_api(fix) == api)
            run(actions[moment]);
    }
    for (size_t i = 0; all_checks[i]; i++) {
        const struct check *check = all_checks[i];
        void (*const actions[])(void) = {NULL, NULL, check->after_start, check->before_stop};
        if (check_is_on(check) && check->api == api)
            run(actions[moment]);
    }
}

/* The one line by which a site learns whose results a fault may have touched. */
static void record_job(void)
{
    static atomic_bool recorded;
    if (!log_is_syslog() || job_rank() > 0 || atomic_exchange(&recorded, true))
        return;
    char fixes[3072] = "";
    size_t used = 0;
    for (size_t i = 0; all_fixes[i] && used < sizeof fixes; i++)
        if (registry_state(i) == FIX_ACTIVE)
            used += (size_t)snprintf(fixes + used, sizeof fixes - used, "%s%s", used ? "," : "",
                                     all_fixes[i]->id);
    const struct job_text user = job_user(), program = job_program();
    log_event("job",
              LOG_FIELDS(LOG_TEXT("user", user.text), LOG_TEXT("program", program.text),
                         LOG_TEXT("fixes", fixes)),
              "job=%s user=%s fixes=%s program=%s", job_id() ? job_id() : "none", user.text,
              used ? fixes : "none", program.text);
}

void lifecycle_begin(void)
{
    if (atomic_exchange(&owner, getpid()) == 0)
        fixes_are_counted = log_is_verbose();
}

void lifecycle_started(enum api api)
{
    run_all(api, AFTER_EACH_START);
    run_all(api, AFTER_START);
    library_set_state(api, LIBRARY_RUNNING);
}

void lifecycle_before_start(enum api api)
{
    pthread_mutex_lock(&start_lock);
    start_depth++;
    if (starts_under_way[api]++ > 0)
        return;
    state_before_start[api] = library_state(api);
    if (state_before_start[api] != LIBRARY_RUNNING)
        library_set_state(api, LIBRARY_STARTING);
    run_all(api, BEFORE_START);
}

void lifecycle_after_start(enum api api, bool started)
{
    if (--starts_under_way[api] == 0) {
        if (!started)
            library_set_state(api, state_before_start[api]);
        else if (state_before_start[api] != LIBRARY_RUNNING)
            lifecycle_started(api);
        else
            run_all(api, AFTER_EACH_START);
    }
    if (--start_depth == 0) {
        run(parameters_withdraw);
        if (started)
            run(record_job);
    }
    pthread_mutex_unlock(&start_lock);
}

void lifecycle_before_stop(enum api api)
{
    if (library_state(api) == LIBRARY_RUNNING)
        run_all(api, BEFORE_STOP);
}

void lifecycle_after_stop(enum api api)
{
    library_set_state(api, LIBRARY_STOPPED);
}

__attribute__((destructor)) static void report_at_exit(void)
{
    if (!owner || owner != getpid())
        return;
    record_job();
    for (size_t i = 0; all_checks[i]; i++)
        if (check_is_on(all_checks[i]))
            run(all_checks[i]->at_exit);
    for (size_t i = 0; all_fixes[i]; i++) {
        const long long calls = (long long)fix_records[i].calls;
        if (calls)
            log_event("mended",
                      LOG_FIELDS(LOG_TEXT("fix", all_fixes[i]->id), LOG_NUMBER("calls", calls)),
                      "%s mended %lld call%s", all_fixes[i]->id, calls, calls == 1 ? "" : "s");
    }
}
