#include "shim/hooks/chain.h"

#include "shim/libraries/library.h"

/* The steps that follow the hooks: a mark, the unpacker and the target. */
enum { TAIL_STEPS = 3 };

_Atomic(mpi_comm) world_of_several;

/* The call that has been through the hooks, and is now with a profiler. */
static PER_THREAD const struct symbol *with_profiler;

static int mark_for_profiler(struct call *call, const struct step *next)
{
    const struct symbol *outer = with_profiler;
    with_profiler = call->symbol;
    const int result = pass_on(call, next);
    with_profiler = outer;
    return result;
}

static int skip_if_marked(struct call *call, const struct step *next)
{
    if (with_profiler != call->symbol)
        return pass_on(call, next);
    const any_fn unpacker = api_facts(call->symbol->api)->calls->unpacker(call->symbol->id);
    while (next->run != unpacker)
        next++;
    with_profiler = NULL; /* a callback's call to the same function is a new one */
    const int result = pass_on(call, next);
    with_profiler = call->symbol;
    return result;
}

bool hook_wants(const struct hook *hook, const struct symbol *symbol)
{
    return (hook->id == symbol->function || hook->id == symbol->family) &&
           (hook->forms & symbol->form);
}

void chain_add(struct chain *chain, const struct hook *hooks)
{
    struct filter *const filter = &chain->filter;
    for (const struct hook *hook = hooks; hook && hook->run; hook++) {
        if (hook->forms == STANDS_IN && hook->id == chain->symbol->id)
            filter->target = hook->run;
        if (!hook_wants(hook, chain->symbol) || (chain->inner && !(hook->forms & INNER_CALLS)) ||
            chain->count >= CHAIN_ROOM - TAIL_STEPS)
            continue;
        if (chain->from_profiler && chain->count == 0)
            chain->steps[chain->count++].run = (any_fn)skip_if_marked;
        chain->steps[chain->count++].run = hook->run;
        const unsigned flags = hook->filter & EVERY_CALL;
        filter->flags |= flags & ~(unsigned)chain->symbol->tested_flags ? EVERY_CALL : flags;
        const mpi_count longest = hook->filter >> FILTER_FLAG_BITS;
        if (hook->filter & WITH_LONG_COUNT && longest < filter->longest_short_count)
            filter->longest_short_count = longest;
    }
}

void chain_finish(struct chain *chain)
{
    const struct symbol *symbol = chain->symbol;
    if (chain->to_profiler)
        chain->steps[chain->count++].run = (any_fn)mark_for_profiler;
    chain->steps[chain->count++].run = api_facts(symbol->api)->calls->unpacker(symbol->id);
    chain->steps[chain->count].run = chain->filter.target;
}
