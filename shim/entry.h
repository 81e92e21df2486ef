/* Where a call to an exported name goes. */
#pragma once

#include "shim/chain.h"
#include "shim/object.h"

#include <stdatomic.h>

/* The way for the calls from one object. Only `live_size` ever changes, and none is freed, so a
 * call needs no lock to follow it. */
struct route {
    uintptr_t start;
    _Atomic(uintptr_t) live_size; /* 0 while it is out of date */
    struct route *older;
    struct way {
        uintptr_t size;
        enum reach {
            REACH_GLOBAL, /* the next definition came with the executable */
            REACH_LOCAL,  /* it came with a plug-in, and another plug-in may have its own */
            REACH_NONE,   /* the caller sees none, so it made a tail call or is underlinked */
        } reach;
        any_fn direct; /* where no step wants the call */
        struct step steps[CHAIN_ROOM];
        struct screen screen; /* if it has a target, it serves every caller */
    } way;
};

/* One for each exported name. It starts as zeros, and so costs a starting process nothing. */
struct entry {
    _Atomic(any_fn) direct; /* where every caller goes the same way and no step wants the call */
    _Atomic(const struct screen *) screen; /* likewise, where the steps want only some calls */
    _Atomic(struct route *) routes;
    struct entry *older;
    atomic_bool listed;
};

/* The call that an exported name has just handed to its slow path. These are no arguments, so that
 * both of its paths are a jump. */
extern HIDDEN PER_THREAD struct arrival {
    struct entry *entry;
    const void *caller;
} arrival;

/* Across an acquiring load GCC saves and restores every stack argument, 24 instructions of an idle
 * MPI_Sendrecv. An x86 keeps loads in order anyway, and all that follows these depends on them. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define ENTRY_ORDER memory_order_relaxed
#else
#define ENTRY_ORDER memory_order_acquire
#endif

static inline any_fn entry_direct(struct entry *entry)
{
    return atomic_load_explicit(&entry->direct, ENTRY_ORDER);
}

static inline const struct screen *entry_screen(struct entry *entry)
{
    return atomic_load_explicit(&entry->screen, ENTRY_ORDER);
}

/* The usual case of a hooked call: its caller is the one that the newest route is for. */
static inline const struct step *entry_steps(struct entry *entry, const void *caller)
{
    const struct route *route = atomic_load_explicit(&entry->routes, ENTRY_ORDER);
    if (LIKELY(route && route->way.reach == REACH_GLOBAL && route->way.steps[0].run &&
               (uintptr_t)caller - route->start <
                   atomic_load_explicit(&route->live_size, memory_order_relaxed)))
        return route->way.steps;
    return NULL;
}

/* The way for any call. If it has neither `direct` nor steps, nothing is behind the name. */
const struct way *entry_way(struct entry *entry, const struct symbol *symbol, bool twin,
                            const void *caller);

/* Work every way out again at its next call: an object went, or a library changed its state. */
void entries_forget(void);

/* The definition of a symbol or of its profiling twin in a scope, or 0. */
uintptr_t symbol_find(scope within, const struct symbol *symbol, bool twin);

/* The error for a call that has nothing behind it. */
int symbol_absent(const struct symbol *symbol);
