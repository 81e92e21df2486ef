#include "shim/chain.h"

#include "shim/entry.h"
#include "shim/registry.h"
#include "shim/settings.h"

struct builder {
    const struct chain_order *order;
    struct step *steps;
    size_t count;
    struct screen screen;
};

/* The steps that follow the hooks: a mark, the unpacker and the target. */
enum { TAIL_STEPS = 3 };

/* The call that has been through the hooks, and is now with a profiler. */
static PER_THREAD const struct symbol *with_tool;

static int mark_for_tool(struct call *call, const struct step *next)
{
    const struct symbol *outer = with_tool;
    with_tool = call->symbol;
    const int result = pass_on(call, next);
    with_tool = outer;
    return result;
}

static int skip_if_marked(struct call *call, const struct step *next)
{
    if (with_tool != call->symbol)
        return pass_on(call, next);
    const any_fn unpacker = api_facts(call->symbol->api)->calls->unpacker(call->symbol->id);
    while (next->run != unpacker)
        next++;
    with_tool = NULL; /* a callback's call to the same function is a new one */
    const int result = pass_on(call, next);
    with_tool = call->symbol;
    return result;
}

bool hook_wants(const struct hook *hook, const struct symbol *symbol)
{
    return (hook->id == symbol->function || hook->id == symbol->family) &&
           (hook->forms & symbol->form);
}

static void add_hooks(struct builder *builder, const struct hook *hooks)
{
    const struct chain_order *order = builder->order;
    for (const struct hook *hook = hooks; hook && hook->run; hook++) {
        if (hook->forms == REPLACES && hook->id == order->symbol->id) {
            builder->screen.target = hook->run;
        } else if (hook_wants(hook, order->symbol) &&
                   (!order->inner || (hook->forms & INNER_CALLS)) &&
                   builder->count < CHAIN_ROOM - TAIL_STEPS) {
            builder->steps[builder->count++].run = hook->run;
            builder->screen.traits |= hook->traits;
        }
    }
}

static struct builder gather_hooks(struct step steps[CHAIN_ROOM], const struct chain_order *order)
{
    const enum api api = order->symbol->api;
    struct builder builder = {order, steps, order->from_tool ? 1 : 0, {.target = order->target}};

    if (!order->issuer)
        add_hooks(&builder, api_facts(api)->lifecycle);
    if (library_state(api) != LIBRARY_RUNNING)
        return builder;
    for (size_t i = 0; all_checks[i] && !order->issuer; i++)
        if (check_is_on(all_checks[i]))
            add_hooks(&builder, all_checks[i]->hooks);
    for (size_t i = 0; all_fixes[i]; i++) {
        if (all_fixes[i] == order->issuer || registry_state(i) == FIX_OFF)
            continue;
        add_hooks(&builder, all_fixes[i]->hooks);
        if (fix_records[i].armed)
            add_hooks(&builder, all_fixes[i]->late_hooks);
    }
    return builder;
}

struct screen chain_screen(const struct chain_order *order)
{
    struct step unused[CHAIN_ROOM];
    return gather_hooks(unused, order).screen;
}

any_fn chain_build(struct step steps[CHAIN_ROOM], const struct chain_order *order)
{
    const struct symbol *symbol = order->symbol;
    struct builder builder = gather_hooks(steps, order);
    if (!builder.screen.traits)
        return builder.screen.target;

    if (order->from_tool)
        steps[0].run = (any_fn)skip_if_marked;
    if (order->to_tool)
        steps[builder.count++].run = (any_fn)mark_for_tool;
    steps[builder.count++].run = api_facts(symbol->api)->calls->unpacker(symbol->id);
    steps[builder.count].run = builder.screen.target;
    return NULL;
}

int call_reissue(struct call *call, const struct fix *issuer, unsigned function, enum form form,
                 bool large)
{
    const struct symbol *original = call->symbol;
    const struct api_calls *calls = api_facts(original->api)->calls;
    for (size_t i = 0; i < calls->count; i++) {
        const struct symbol *symbol = &calls->symbols[i];
        if (symbol->function != function || symbol->form != form || symbol->large != large ||
            symbol->family != original->family || !calls->functions[i])
            continue;
        struct step steps[CHAIN_ROOM];
        const struct chain_order order = {symbol, calls->functions[i], .issuer = issuer};
        const any_fn direct = chain_build(steps, &order);
        if (direct) {
            steps[0].run = calls->unpacker(symbol->id);
            steps[1].run = direct;
        }
        call->symbol = symbol;
        const int result = pass_on(call, steps);
        call->symbol = original;
        return result;
    }
    return symbol_absent(original);
}
