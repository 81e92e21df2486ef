#include "shim/catalogue/dispatch.h"

#include "shim/catalogue/lifecycle.h"
#include "shim/catalogue/registry.h"
#include "shim/catalogue/require.h"
#include "shim/loader/dynamic.h"
#include "shim/support/log.h"

static void add_in_order(struct chain *chain, enum order order, const struct fix *issuer)
{
    for (size_t i = 0; all_fixes[i]; i++) {
        const struct fix *fix = all_fixes[i];
        const enum fix_mode mode = registry_mode(i);
        if (fix->order != order || fix == issuer || mode == FIX_OFF)
            continue;
        chain_add(chain, mode == FIX_REFUSED ? fix->warning_hooks : fix->hooks);
        if (mode != FIX_REFUSED && fix_records[i].late.armed)
            chain_add(chain, fix->late_hooks);
    }
}

static void add_checks(struct chain *chain, enum library_state state, bool first)
{
    for (const struct check *const *check = all_checks; *check; check++)
        if ((*check)->is_first == first && check_is_on(*check))
            chain_add(chain, state == LIBRARY_RUNNING ? (*check)->hooks : (*check)->stopped_hooks);
}

void dispatch_chain(struct chain *chain, const struct fix *issuer)
{
    if (!issuer)
        chain_add(chain, lifecycle_hooks);
    const enum library_state state = library_state(chain->symbol->api);
    if (!issuer && (state == LIBRARY_RUNNING || state == LIBRARY_LOADED)) {
        add_checks(chain, state, true);
        add_checks(chain, state, false);
    }
    if (state == LIBRARY_RUNNING) {
        for (enum order order = ORDER_OBSERVE; order <= ORDER_LAST; order++)
            add_in_order(chain, order, issuer);
        for (size_t i = 0; all_services[i]; i++)
            if (!all_services[i]->arming || all_services[i]->arming->armed)
                chain_add(chain, all_services[i]->hooks);
    }
    chain_finish(chain);
}

static bool find_chain(struct chain *chain, const struct symbol *original, const struct fix *issuer,
                       unsigned function, enum form form, bool large)
{
    const struct api_calls *calls = api_facts(original->api)->calls;
    for (size_t i = 0; i < calls->count; i++) {
        const struct symbol *symbol = &calls->symbols[i];
        if (symbol->function != function || symbol->form != form || symbol->large != large ||
            symbol->family != original->family || !calls->functions[i])
            continue;
        *chain = chain_to(symbol, calls->functions[i]);
        dispatch_chain(chain, issuer);
        return true;
    }
    return false;
}

/* A chain takes thousands of instructions to find, so each thread keeps its last one. */
int call_reissue(struct call *call, const struct fix *issuer, unsigned function, enum form form,
                 bool large)
{
    static PER_THREAD struct {
        struct chain chain;
        const struct fix *issuer;
        unsigned epoch;
    } last;
    const struct symbol *original = call->symbol;
    const unsigned epoch = routes_epoch();
    struct chain chain = last.chain; /* a copy, since a hook may reissue too */
    if (!chain.symbol || last.epoch != epoch || last.issuer != issuer ||
        chain.symbol->function != function || chain.symbol->form != form ||
        chain.symbol->large != large) {
        if (!find_chain(&chain, original, issuer, function, form, large))
            return library_lacks(original);
        last.chain = chain;
        last.issuer = issuer;
        last.epoch = epoch;
    }
    call->symbol = chain.symbol;
    const int result = pass_on(call, chain.steps);
    call->symbol = original;
    return result;
}

static bool is_inner(const struct library *library, const struct object *caller)
{
    const struct api_facts *facts = api_facts(library->api);
    return caller && facts->has_component &&
           (caller->start == library->object.start || facts->has_component(caller));
}

/* A profiler that goes on by the profiling name comes back to us, and its call is mended then.
 * Stubs never reach the library. That leaves a profiler that goes on by dlsym, which we must mend
 * before. */
static bool goes_on_by_dlsym(const struct object *tool, const struct symbol *symbol, bool profiling)
{
    if (!profiling && symbol_has_profiling_name(symbol) &&
        object_imports(tool, symbol_name(symbol, true).text))
        return false;
    return object_imports(tool, "dlsym") || object_imports(tool, "dlvsym");
}

static bool mended_before_a_profiler(const struct library *library, search_list within,
                                     struct wanted_name name)
{
    struct target plain;
    name.profiling = false;
    return target_in(within, &name, &plain) && plain.object.start != library->object.start &&
           goes_on_by_dlsym(&plain.object, name.symbol, false);
}

/* A _c name falls back on the plain one as the program would have called it, profiler and all. */
static void fall_back(struct route *route, const struct symbol *symbol, bool profiling)
{
    route->steps[0].run = api_facts(symbol->api)->calls->fallback(symbol->id);
    if (symbol->large) {
        struct symbol_name plain = symbol_name(symbol, profiling);
        plain.text[strlen(plain.text) - strlen("_c")] = '\0';
        route->steps[1].run = (any_fn)search_list_find(search_list_global(), plain.text, "");
    }
}

static void note_stranger(const struct symbol *symbol, const struct object *object)
{
    static _Atomic(uintptr_t) last_told;
    if (atomic_exchange(&last_told, object->start) != object->start)
        log_note("%s has %s, but is not a known %s library; its calls are passed through",
                 object->path, symbol->name, api_facts(symbol->api)->name);
    /* A set of serial stubs has no profiling names, and none of the faults. */
    if (!symbol_has_profiling_name(symbol) || object_export(object, symbol_name(symbol, true).text))
        require_refuse(symbol->api, object, "mpimend does not know this library");
}

enum validity dispatch_route(struct route *route, const struct symbol *symbol, bool profiling,
                             const struct object *caller)
{
    const struct library *library = library_of(symbol->api);
    const struct wanted_name name = {symbol, profiling, api_facts(symbol->api)->anchor,
                                     library ? library->search_list : NULL};
    const bool is_first_copy = lifecycle_is_first_copy();
    struct target target;
    const bool found = target_find(&name, caller, &target);
    if (is_first_copy)
        settings(); /* they configure the log */
    route->origin = target.origin;
    if (!found)
        return VALID_ONCE;

    route->direct = (any_fn)target.address;
    const enum validity untouched =
        target.address && object_is_permanent(&target.object) ? VALID_FOR_ALL : VALID_FOR_CALLER;
    if (!is_first_copy)
        return untouched;

    library = lifecycle_meet(symbol->api, target.list);
    if (!target.address) {
        if (symbol->large || library)
            fall_back(route, symbol, profiling);
        return VALID_FOR_CALLER;
    }
    if (!library) {
        if (!search_list_find(target.list, name.anchor, ""))
            note_stranger(symbol, &target.object);
        return untouched;
    }

    struct chain from_program = chain_to(symbol, route->direct);
    from_program.to_profiler = target.object.start != library->object.start;
    if (from_program.to_profiler && !goes_on_by_dlsym(&target.object, symbol, profiling))
        return untouched;
    from_program.from_profiler = profiling && mended_before_a_profiler(library, target.list, name);

    struct chain chain = from_program;
    chain.inner = is_inner(library, caller);
    if (!chain.inner)
        lifecycle_note_program_call(library);
    dispatch_chain(&chain, NULL);
    route->direct = chain.filter.flags ? NULL : chain.filter.target;
    memcpy(route->steps, chain.steps, sizeof route->steps);
    if (chain.inner && route->origin == FROM_PLUGIN)
        route->origin = FROM_EXECUTABLE; /* the library is no guess for who made a tail call */
    if (lifecycle_may_start_unseen(symbol->api) && !chain.to_profiler)
        return VALID_ONCE;

    /* Every hook that wants an inner call wants the program's too. */
    dispatch_chain(&from_program, NULL);
    if (!from_program.filter.flags)
        return untouched;
    if (from_program.filter.flags != EVERY_CALL && untouched == VALID_FOR_ALL &&
        !chain.to_profiler && !chain.from_profiler)
        route->filter = from_program.filter;
    return VALID_FOR_CALLER;
}
