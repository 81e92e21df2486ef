#include "shim/library.h"

#include "shim/entry.h"
#include "shim/lifecycle.h"
#include "shim/log.h"
#include "shim/registry.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static struct slot {
    struct library library;
    _Atomic(enum library_state) state;
    bool meeting;             /* a fix that prepares itself may call the library, and that us */
    uintptr_t passed_through; /* the last other library that we spoke of */
} slots[API_COUNT];

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

const struct api_facts *api_facts(enum api api)
{
    static const struct api_facts *const facts[API_COUNT] = {
        [API_MPI] = &mpi_facts,       [API_OPAL] = &opal_facts, [API_SHMEM] = &shmem_facts,
        [API_FABRIC] = &fabric_facts, [API_UCP] = &ucp_facts,   [API_UCT] = &uct_facts,
    };
    return facts[api];
}

enum library_state library_state(enum api api)
{
    return slots[api].state;
}

void library_set_state(enum api api, enum library_state state)
{
    slots[api].state = state;
    entries_forget();
}

const struct library *library_of(enum api api)
{
    return library_state(api) >= LIBRARY_LOADED ? &slots[api].library : NULL;
}

any_fn library_function(const struct library *library, const char *name)
{
    return (any_fn)scope_find(library->scope, name, "");
}

void *library_variable(const struct library *library, const char *name)
{
    const uintptr_t own = scope_find(library->scope, name, "");
    const uintptr_t global = own ? scope_find(scope_global(), name, "") : 0;
    struct object holder;
    const bool copied = object_at(global, &holder) && holder.order == 0;
    return (void *)(copied ? global : own);
}

static void load_functions(const struct library *library)
{
    const struct api_facts *facts = api_facts(library->api);
    for (size_t i = 0; i < facts->calls->count; i++) {
        const struct symbol *symbol = &facts->calls->symbols[i];
        uintptr_t found = symbol_find(library->scope, symbol, facts->twin_prefix != NULL);
        if (!found)
            found = symbol_find(library->scope, symbol, false);
        facts->calls->functions[i] = (any_fn)found;
    }
}

static void adopt(struct slot *slot, enum api api, const struct object *object)
{
    const struct api_facts *facts = api_facts(api);
    struct library *library = &slot->library;
    *library = (struct library){.api = api, .object = *object, .scope = object_scope(object)};
    load_functions(library);
    if (!facts->identify(library)) {
        log_note("%s is no %s that we know, and is passed through", object->path, facts->name);
        library_set_state(api, LIBRARY_FOREIGN);
        return;
    }
    if (log_is_verbose())
        log_event("stack",
                  LOG_FIELDS(LOG_TEXT("library", library->title), LOG_TEXT("path", object->path)),
                  "found %s in %s%s", library->title, object->path,
                  library_is_known(library) ? "" : ", which we do not know: it is passed through");
    registry_decide(library);
    library_set_state(api, LIBRARY_LOADED);
}

const struct library *library_meet(enum api api, scope within)
{
    const struct api_facts *facts = api_facts(api);
    struct slot *slot = &slots[api];
    struct object object;
    if (!object_at(scope_find(within, facts->anchor, ""), &object))
        return NULL;

    pthread_mutex_lock(&lock);
    if (slot->state == LIBRARY_UNSEEN && !slot->meeting) {
        slot->meeting = true;
        adopt(slot, api, &object);
        slot->meeting = false;
    }
    const bool mended = slot->library.object.start == object.start;
    if (!mended && slot->passed_through != object.start) {
        slot->passed_through = object.start;
        log_note("%s is a second %s in this process, and is passed through", object.path,
                 facts->name);
    }
    if (mended && slot->state == LIBRARY_LOADED && (!facts->is_running || facts->is_running()))
        lifecycle_started(api);
    pthread_mutex_unlock(&lock);
    return mended ? library_of(api) : NULL;
}

void library_forget_unloaded(void)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        const struct object *known = &slots[api].library.object;
        struct object now;
        if (library_state(api) == LIBRARY_UNSEEN ||
            (object_at(known->start, &now) && now.dynamic == known->dynamic))
            continue;
        registry_release(api);
        slots[api].state = LIBRARY_UNSEEN;
    }
}
