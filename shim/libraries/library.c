#include "shim/libraries/library.h"

#include "shim/loader/dynamic.h"
#include "shim/support/log.h"

#include <stdatomic.h>
#include <stdlib.h>

/* A library's description never changes and is never freed, so a reader needs no lock. */
static struct slot {
    _Atomic(const void *) claimed; /* the object's dynamic section */
    _Atomic(struct library *) library;
    _Atomic(enum library_state) state;
} slots[API_COUNT];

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

bool library_change_state(enum api api, enum library_state from, enum library_state to)
{
    return atomic_compare_exchange_strong(&slots[api].state, &from, to);
}

const struct library *library_of(enum api api)
{
    return slots[api].library;
}

any_fn library_function(const struct library *library, const char *name)
{
    return (any_fn)search_list_find(library->search_list, name, "");
}

void *library_variable(const struct library *library, const char *name)
{
    const uintptr_t own = search_list_find(library->search_list, name, "");
    const uintptr_t global = own ? search_list_find(search_list_global(), name, "") : 0;
    struct object holder;
    const bool copied = object_at(global, &holder) && holder.order == 0;
    return (void *)(copied ? global : own);
}

uintptr_t library_component_symbol(const char *name)
{
    const uintptr_t address = search_list_find(search_list_global(), name, "");
    return address ? address : search_list_find(library_of(API_MPI)->search_list, name, "");
}

static bool defines(const struct library *library, const char *name)
{
    return library_function(library, name) != NULL;
}

static const void *variable(const struct library *library, const char *name, size_t size)
{
    const void *address = library_variable(library, name);
    return variable_size(address) >= size ? address : NULL;
}

static bool binds_late(const struct library *library, const char *pattern)
{
    return object_binds_late(&library->object, pattern);
}

static void load_functions(const struct library *library)
{
    const struct api_facts *facts = api_facts(library->api);
    for (size_t i = 0; i < facts->calls->count; i++) {
        const struct symbol *symbol = &facts->calls->symbols[i];
        uintptr_t found =
            symbol_find(library->search_list, symbol, symbol_has_profiling_name(symbol));
        if (!found)
            found = symbol_find(library->search_list, symbol, false);
        facts->calls->functions[i] = (any_fn)found;
    }
}

bool library_claim(enum api api, const struct object *object)
{
    const void *holder = NULL;
    return atomic_compare_exchange_strong(&slots[api].claimed, &holder, object->dynamic) ||
           holder == object->dynamic;
}

struct library *library_identify(enum api api, const struct object *object)
{
    static const struct library_reader in_memory = {defines, variable, binds_late};
    struct library *const library = malloc(sizeof *library);
    if (!library)
        return NULL;
    *library = (struct library){
        .api = api, .reader = &in_memory, .object = *object, .search_list = search_list_of(object)};
    load_functions(library);
    if (api_facts(api)->identify(library))
        return library;
    free(library);
    return NULL;
}

void library_publish(struct library *library)
{
    struct library *none = NULL;
    if (!atomic_compare_exchange_strong(&slots[library->api].library, &none, library)) {
        free(library->record);
        free(library);
    }
}

void library_forget_if_unloaded(enum api api, void (*release)(enum api))
{
    struct slot *const slot = &slots[api];
    const void *claimed = slot->claimed;
    struct object now;
    if (!claimed || claimed == slot ||
        (object_at((uintptr_t)claimed, &now) && now.dynamic == claimed))
        return;
    /* While the slot names itself, no other thread claims it or clears it. */
    if (!atomic_compare_exchange_strong(&slot->claimed, &claimed, slot))
        return;
    release(api);
    slot->state = LIBRARY_UNSEEN;
    slot->library = NULL;
    slot->claimed = NULL;
}

int library_lacks(const struct symbol *symbol)
{
    static _Atomic(const struct symbol *) last_told;
    if (atomic_exchange(&last_told, symbol) != symbol)
        log_note("%s was called, and no loaded library has it", symbol->name);
    return api_facts(symbol->api)->absent_error;
}
