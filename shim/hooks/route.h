/* Where a call to an exported name goes, and the cache of that. */
#pragma once

#include "shim/hooks/chain.h"
#include "shim/loader/target.h"

#include <stdatomic.h>

/* For the calls from one object. If it has neither `direct` nor steps, nothing is behind the name.
 */
struct route {
    uintptr_t start, size; /* of that object */
    enum origin origin;
    any_fn direct; /* where no hook wants the call */
    struct step steps[CHAIN_ROOM];
    struct filter filter; /* if it has a target, it serves every caller */
};

/* Only `is_valid` ever changes, and none is freed, so a call needs no lock to follow it. */
struct cached_route {
    struct route route;
    atomic_bool is_valid;
    struct cached_route *older;
};

/* One for each exported name. It starts as zeros, and so costs a starting process nothing. */
struct route_cache {
    _Atomic(any_fn) direct; /* where every caller has the same route and no hook wants the call */
    _Atomic(const struct filter *) filter; /* likewise, where the hooks want only some calls */
    _Atomic(struct cached_route *) newest;
    struct route_cache *older;
    atomic_bool listed;
};

/* The call that an exported name has just handed to its slow path. These are not arguments, so that
 * both of its paths are a jump. */
extern HIDDEN PER_THREAD struct current_call {
    struct route_cache *cache;
    const void *caller;
} current_call;

static inline bool route_serves(const struct cached_route *cached, const void *caller)
{
    return (uintptr_t)caller - cached->route.start < cached->route.size && cached->is_valid;
}

/* The usual case: the caller has called before, and is no plug-in. NULL otherwise. */
static inline const struct route *route_known(struct route_cache *cache, const void *caller)
{
    const struct cached_route *cached = cache->newest;
    while (cached && UNLIKELY(!route_serves(cached, caller)))
        cached = cached->older;
    return LIKELY(cached && cached->route.origin == FROM_EXECUTABLE) ? &cached->route : NULL;
}

enum validity {
    VALID_ONCE,       /* a dlopen or a start that we do not see may change it */
    VALID_FOR_CALLER, /* until routes_forget */
    VALID_FOR_ALL,    /* and `direct` serves every caller */
};

/* Works a route out. `caller` is NULL for code that belongs to no object. */
typedef enum validity route_finder(struct route *route, const struct symbol *symbol, bool profiling,
                                   const struct object *caller);

const struct route *route_of(struct route_cache *cache, const struct symbol *symbol, bool profiling,
                             const void *caller, route_finder *find);

/* Work every route out again at its next call: an object went, or a library changed its state. */
void routes_forget(void);

/* How often that has happened. */
unsigned routes_epoch(void);

/* For hooks that stay off their calls until they are needed. */
struct arming {
    atomic_bool armed, rerouted;
};

void routes_arm(struct arming *arming);
