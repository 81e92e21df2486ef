#include "shim/way.h"

#include "shim/library.h"
#include "shim/log.h"

#include <stdio.h>
#include <string.h>

/* The definition that the caller would have been bound to. */
struct target {
    scope scope;
    uintptr_t address; /* 0 where the library in that scope lacks the name */
    struct object object;
    enum reach reach;
};

struct name {
    char text[sizeof((struct symbol *)0)->name + 2];
};

static struct name name_of(const struct symbol *symbol, bool twin)
{
    struct name name;
    snprintf(name.text, sizeof name.text, "%s%s", twin ? api_facts(symbol->api)->twin_prefix : "",
             symbol->name);
    return name;
}

uintptr_t symbol_find(scope within, const struct symbol *symbol, bool twin)
{
    uintptr_t found = scope_find(within, name_of(symbol, twin).text, symbol->version);
    if (!found && symbol->form == PERSISTENT && strncmp(symbol->name, "MPI_", 4) == 0) {
        /* Open MPI 4 has its persistent collectives as an extension. */
        struct name name;
        snprintf(name.text, sizeof name.text, "%sMPIX_%s", twin ? "P" : "", symbol->name + 4);
        found = scope_find(within, name.text, "");
    }
    return found;
}

int symbol_absent(const struct symbol *symbol)
{
    static _Atomic(const struct symbol *) last_told;
    if (atomic_exchange(&last_told, symbol) != symbol)
        log_note("%s was called, and no loaded library has it", symbol->name);
    return api_facts(symbol->api)->absent_error;
}

/* Whether a scope has the name, or else a library that it would belong to. */
static bool look_in(scope within, const struct symbol *symbol, bool twin, struct target *target)
{
    const uintptr_t address = symbol_find(within, symbol, twin);
    const uintptr_t holder =
        address ? address : scope_find(within, api_facts(symbol->api)->anchor, "");
    *target = (struct target){.scope = within, .address = address};
    return !object_is_ours(holder) && object_at(holder, &target->object);
}

static bool look_everywhere(const struct symbol *symbol, bool twin, struct target *target)
{
    const struct library *library = library_of(symbol->api);
    if (library && look_in(library->scope, symbol, twin, target))
        return true;
    struct object object;
    for (size_t order = 1; object_in_order(order, &object); order++)
        if (!object_is_permanent(&object) && look_in(object_scope(&object), symbol, twin, target))
            return true;
    return false;
}

static bool find_target(const struct symbol *symbol, bool twin, const struct object *caller,
                        struct target *target)
{
    struct target global, local;
    const bool has_global = look_in(scope_after_us(), symbol, twin, &global);
    const bool global_came_first =
        has_global && global.address &&
        (object_is_permanent(&global.object) || !caller || global.object.order < caller->order);
    if (!global_came_first && caller && !object_is_permanent(caller) &&
        look_in(object_scope(caller), symbol, twin, &local)) {
        *target = local;
        target->reach = REACH_LOCAL;
        return true;
    }
    if (has_global) {
        /* What came with the executable was not linked against a plug-in's library. */
        *target = global;
        if (!object_is_permanent(&global.object))
            target->reach = caller && !object_is_permanent(caller) ? REACH_LOCAL : REACH_NONE;
        return true;
    }
    const bool found = look_everywhere(symbol, twin, target);
    target->reach = REACH_NONE;
    return found;
}

/* With a site's copy and a user's both preloaded, the first does the work. */
static bool we_are_the_first_copy(void)
{
    const uintptr_t first = scope_find(scope_global(), "mpimend_version", "");
    return !first || object_is_ours(first);
}

static bool is_inner(const struct library *library, const struct object *caller)
{
    const struct api_facts *facts = api_facts(library->api);
    return caller && facts->has_component &&
           (caller->start == library->object.start || facts->has_component(caller));
}

/* A profiler that goes on by the twin comes back to us, and its call is mended then. Stubs never
 * reach the library. That leaves a tool that goes on by dlsym, which we must mend before. */
static bool goes_on_by_dlsym(const struct object *tool, const struct symbol *symbol, bool twin)
{
    if (!twin && api_facts(symbol->api)->twin_prefix &&
        object_imports(tool, name_of(symbol, true).text))
        return false;
    return object_imports(tool, "dlsym") || object_imports(tool, "dlvsym");
}

static bool mended_before_a_tool(const struct library *library, scope within,
                                 const struct symbol *symbol)
{
    struct target plain;
    return look_in(within, symbol, false, &plain) && plain.object.start != library->object.start &&
           goes_on_by_dlsym(&plain.object, symbol, false);
}

/* A _c name falls back on the plain one as the program would have called it, profiler and all. */
static void substitute(struct way *way, const struct symbol *symbol, bool twin)
{
    way->steps[0].run = api_facts(symbol->api)->calls->substitute(symbol->id);
    if (symbol->large) {
        struct name plain = name_of(symbol, twin);
        plain.text[strlen(plain.text) - strlen("_c")] = '\0';
        way->steps[1].run = (any_fn)scope_find(scope_global(), plain.text, "");
    }
}

static void note_stranger(const struct symbol *symbol, const struct object *object)
{
    static _Atomic(uintptr_t) last_told;
    if (atomic_exchange(&last_told, object->start) != object->start)
        log_note("%s has %s but is no %s that we know, and is passed through", object->path,
                 symbol->name, api_facts(symbol->api)->name);
}

enum validity way_find(struct way *way, const struct symbol *symbol, bool twin,
                       const struct object *caller)
{
    struct target target;
    const bool found = find_target(symbol, twin, caller, &target);
    way->reach = target.reach;
    if (!found)
        return VALID_ONCE;

    way->direct = (any_fn)target.address;
    const enum validity untouched =
        target.address && object_is_permanent(&target.object) ? VALID_FOR_ALL : VALID_FOR_CALLER;
    if (!we_are_the_first_copy())
        return untouched;

    const struct library *library = library_meet(symbol->api, target.scope);
    if (!target.address) {
        if (symbol->large || library)
            substitute(way, symbol, twin);
        return VALID_FOR_CALLER;
    }
    if (!library) {
        if (!scope_find(target.scope, api_facts(symbol->api)->anchor, ""))
            note_stranger(symbol, &target.object);
        return untouched;
    }

    const bool to_tool = target.object.start != library->object.start;
    if (to_tool && !goes_on_by_dlsym(&target.object, symbol, twin))
        return untouched;

    struct chain_order order = {
        .symbol = symbol,
        .target = way->direct,
        .inner = is_inner(library, caller),
        .to_tool = to_tool,
        .from_tool = twin && mended_before_a_tool(library, target.scope, symbol),
    };
    way->direct = chain_build(way->steps, &order);
    if (order.inner && way->reach == REACH_LOCAL)
        way->reach = REACH_GLOBAL; /* the library is no guess for who made a tail call */
    if (library_state(symbol->api) == LIBRARY_LOADED && !to_tool)
        return VALID_ONCE;

    /* Every hook that wants an inner call wants the program's too. */
    order.inner = false;
    const struct screen screen = chain_screen(&order);
    if (!screen.traits)
        return untouched;
    if (screen.traits != EVERY_CALL && untouched == VALID_FOR_ALL && !to_tool && !order.from_tool)
        way->screen = screen;
    return VALID_FOR_CALLER;
}
