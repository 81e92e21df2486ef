#include "shim/hooks/route.h"

#include <errno.h>
#include <stdlib.h>

enum { PAGE = 4096 };

PER_THREAD struct current_call current_call;

static _Atomic(struct route_cache *) caches;
static atomic_uint epoch;

static void forget(struct route_cache *cache)
{
    cache->direct = NULL;
    cache->filter = NULL;
    for (struct cached_route *cached = cache->newest; cached; cached = cached->older)
        cached->is_valid = false;
}

void routes_forget(void)
{
    epoch++;
    for (struct route_cache *cache = caches; cache; cache = cache->older)
        forget(cache);
}

unsigned routes_epoch(void)
{
    return epoch;
}

/* Two flags, so that no thread returns while the old routes still stand. */
void routes_arm(struct arming *arming)
{
    if (arming->rerouted)
        return;
    arming->armed = true;
    routes_forget();
    arming->rerouted = true;
}

static void enlist(struct route_cache *cache)
{
    if (atomic_exchange(&cache->listed, true))
        return;
    cache->older = caches;
    while (!atomic_compare_exchange_weak(&caches, &cache->older, cache))
        ;
}

static bool are_same(const struct route *a, const struct route *b)
{
    return a->start == b->start && a->size == b->size && a->origin == b->origin &&
           a->direct == b->direct && a->filter.target == b->filter.target &&
           a->filter.flags == b->filter.flags && memcmp(a->steps, b->steps, sizeof a->steps) == 0;
}

/* An old route that is right again is reused, so their number stays bounded. */
static struct cached_route *keep(struct route_cache *cache, const struct route *route)
{
    struct cached_route *cached;
    for (cached = cache->newest; cached; cached = cached->older)
        if (are_same(&cached->route, route))
            return cached;
    cached = calloc(1, sizeof *cached);
    if (!cached)
        return NULL;
    cached->route = *route;
    cached->older = cache->newest;
    while (!atomic_compare_exchange_weak(&cache->newest, &cached->older, cached))
        ;
    enlist(cache);
    return cached;
}

static const struct route *find_and_keep(struct route_cache *cache, const struct symbol *symbol,
                                         bool profiling, const void *caller, route_finder *find)
{
    static PER_THREAD struct route spare; /* for the length of a call, when there is no memory */
    struct object object;
    const bool in_object = object_at((uintptr_t)caller, &object);
    if (!in_object) /* code that was compiled at run time */
        object = (struct object){.start = (uintptr_t)caller / PAGE * PAGE, .size = PAGE};

    const unsigned began = epoch;
    struct route route = {.start = object.start, .size = object.size};
    const enum validity validity = find(&route, symbol, profiling, in_object ? &object : NULL);
    struct cached_route *const cached = keep(cache, &route);
    if (!cached) {
        spare = route;
        return &spare;
    }
    if (validity != VALID_ONCE && epoch == began) {
        cached->is_valid = true;
        if (validity == VALID_FOR_ALL)
            cache->direct = route.direct;
        if (route.filter.target)
            cache->filter = &cached->route.filter;
        if (epoch != began)
            forget(cache);
    }
    return &cached->route;
}

static const struct route *route_from(struct route_cache *cache, const struct symbol *symbol,
                                      bool profiling, const void *caller, route_finder *find)
{
    for (const struct cached_route *cached = cache->newest; cached; cached = cached->older)
        if (route_serves(cached, caller))
            return &cached->route;
    const int host_errno = errno;
    const struct route *route = find_and_keep(cache, symbol, profiling, caller, find);
    errno = host_errno;
    return route;
}

const struct route *route_of(struct route_cache *cache, const struct symbol *symbol, bool profiling,
                             const void *caller, route_finder *find)
{
    /* A tail call hides the plug-in that made it. The best guess is the one that called last. */
    static PER_THREAD const void *last_plugin[API_COUNT];
    const void **last = &last_plugin[symbol->api];
    const struct route *route = route_from(cache, symbol, profiling, caller, find);
    if (route->origin == FROM_PLUGIN)
        *last = caller;
    else if (route->origin == FROM_NOWHERE && *last)
        route = route_from(cache, symbol, profiling, *last, find);
    return route;
}
