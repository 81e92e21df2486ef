/* The steps that a call takes: checks, then active fixes, then the library. */
#pragma once

#include "shim/call.h"

/* A unit test holds every symbol's hooks against this. */
enum { CHAIN_ROOM = 20 };

struct fix;

struct chain_order {
    const struct symbol *symbol;
    any_fn target;
    bool inner;               /* the library calls itself */
    bool to_tool;             /* the target is a profiler, which may come back to us */
    bool from_tool;           /* the caller may be that profiler */
    const struct fix *issuer; /* this fix makes the call: leave it and the checks out */
};

/* Fill in the steps and return NULL or, where no hook wants the call, return the function for it.
 */
any_fn chain_build(struct step steps[CHAIN_ROOM], const struct chain_order *order);

/* A call with none of `traits` may go straight to `target`. They are 0 where no hook wants any. */
struct screen {
    any_fn target;
    unsigned traits;
};

struct screen chain_screen(const struct chain_order *order);

bool hook_wants(const struct hook *hook, const struct symbol *symbol);

/* Run a described call as another function or form of its family, through the other fixes and then
 * the library. Its arrays of counts must have the width that `large` says. */
#define reissue(call, fix, function, form, large) \
    call_reissue(&(call)->head, fix, function, form, large)

int call_reissue(struct call *call, const struct fix *issuer, unsigned function, enum form form,
                 bool large);
