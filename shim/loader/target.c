#include "shim/loader/target.h"

bool target_in(search_list within, const struct wanted_name *name, struct target *target)
{
    const uintptr_t address = symbol_find(within, name->symbol, name->profiling);
    const uintptr_t holder = address ? address : search_list_find(within, name->anchor, "");
    *target = (struct target){.list = within, .address = address};
    return !object_is_ours(holder) && object_at(holder, &target->object);
}

static bool target_anywhere(const struct wanted_name *name, struct target *target)
{
    if (name->library && target_in(name->library, name, target))
        return true;
    struct object object;
    for (size_t order = 1; object_in_order(order, &object); order++)
        if (!object_is_permanent(&object) && target_in(search_list_of(&object), name, target))
            return true;
    return false;
}

bool target_find(const struct wanted_name *name, const struct object *caller, struct target *target)
{
    struct target global;
    const bool is_plugin = caller && !object_is_permanent(caller);
    const bool has_global = target_in(search_list_after_us(), name, &global);
    const bool global_came_first =
        has_global && global.address &&
        (object_is_permanent(&global.object) || !caller || global.object.order < caller->order);
    if (!global_came_first && is_plugin && target_in(search_list_of(caller), name, target)) {
        target->origin = FROM_PLUGIN;
        return true;
    }
    if (has_global) {
        /* What came with the executable was not linked against a plug-in's library. */
        *target = global;
        if (!object_is_permanent(&global.object))
            target->origin = is_plugin ? FROM_PLUGIN : FROM_NOWHERE;
        return true;
    }
    const bool found = target_anywhere(name, target);
    target->origin = FROM_NOWHERE;
    return found;
}
