/* A family of the diagnostic mode's rules, or the watch for hangs, as the core sees it. */
#pragma once

#include "shim/hooks/call.h"
#include "shim/settings/settings.h"

struct check {
    enum api api;           /* whose start and stop the two functions follow */
    enum check_level level; /* the least MPIMEND_CHECK that it runs at; CHECK_ON if unset */
    bool (*is_on)(void);    /* in place of that level */
    bool is_first;          /* its hooks run before those of the other checks, which may wait */
    void (*after_start)(void);
    void (*before_stop)(void);
    void (*at_exit)(void); /* in the process that made the calls, not in its forked children */
    const struct hook *hooks;
    const struct hook *stopped_hooks; /* for calls before the library's start and after its stop */
};

static inline bool check_is_on(const struct check *check)
{
    if (check->is_on)
        return check->is_on();
    return settings()->check != CHECK_OFF && settings()->check >= check->level;
}
