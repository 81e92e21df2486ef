/* The steps that a call takes: its hooks, and then the library. */
#pragma once

#include "shim/hooks/call.h"
#include "shim/hooks/filter.h"

/* A unit test holds every symbol's hooks against this. */
enum { CHAIN_ROOM = 28 };

struct chain {
    const struct symbol *symbol;
    bool inner;         /* the library calls itself */
    bool to_profiler;   /* the target is a profiler, which may come back to us */
    bool from_profiler; /* the caller may be that profiler */

    struct filter filter;
    size_t count;
    struct step steps[CHAIN_ROOM];
};

static inline struct chain chain_to(const struct symbol *symbol, any_fn target)
{
    return (struct chain){symbol, .filter = {target, .longest_short_count = INT64_MAX}};
}

/* Add those of the hooks that want this symbol. `hooks` may be NULL. */
void chain_add(struct chain *chain, const struct hook *hooks);

/* Add the last steps. If the filter's flags are 0, the call may as well go to its target. */
void chain_finish(struct chain *chain);

bool hook_wants(const struct hook *hook, const struct symbol *symbol);
