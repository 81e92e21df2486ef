/* The routes that each exported name remembers. shim/way.c works them out. */
#include "shim/entry.h"

#include "shim/way.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PAGE = 4096 };

PER_THREAD struct arrival arrival;

static _Atomic(struct entry *) entries;
static atomic_uint epoch;

/* A tail call hides the plug-in that made it. The best guess is the one that called last. */
static PER_THREAD const void *last_local_caller[API_COUNT];

/* Holds a way for the length of a call when there is no memory for a route. */
static PER_THREAD struct way spare;

static void forget(struct entry *entry)
{
    entry->direct = NULL;
    entry->screen = NULL;
    for (struct route *route = entry->routes; route; route = route->older)
        route->live_size = 0;
}

void entries_forget(void)
{
    epoch++;
    for (struct entry *entry = entries; entry; entry = entry->older)
        forget(entry);
}

static void enlist(struct entry *entry)
{
    if (atomic_exchange(&entry->listed, true))
        return;
    entry->older = entries;
    while (!atomic_compare_exchange_weak(&entries, &entry->older, entry))
        ;
}

static bool same_way(const struct way *a, const struct way *b)
{
    return a->size == b->size && a->reach == b->reach && a->direct == b->direct &&
           a->screen.target == b->screen.target && a->screen.traits == b->screen.traits &&
           memcmp(a->steps, b->steps, sizeof a->steps) == 0;
}

/* An old route that is right again is reused, so their number stays bounded. */
static struct route *route_for(struct entry *entry, uintptr_t start, const struct way *way)
{
    struct route *route;
    for (route = entry->routes; route; route = route->older)
        if (route->start == start && same_way(&route->way, way))
            return route;
    route = calloc(1, sizeof *route);
    if (!route)
        return NULL;
    route->start = start;
    route->way = *way;
    route->older = entry->routes;
    while (!atomic_compare_exchange_weak(&entry->routes, &route->older, route))
        ;
    return route;
}

static const struct way *bind(struct entry *entry, const struct symbol *symbol, bool twin,
                              const void *caller)
{
    struct object object;
    const bool in_object = object_at((uintptr_t)caller, &object);
    if (!in_object) /* code that was compiled at run time */
        object = (struct object){.start = (uintptr_t)caller / PAGE * PAGE, .size = PAGE};

    const unsigned began = epoch;
    struct way way = {.size = object.size};
    const enum validity validity = way_find(&way, symbol, twin, in_object ? &object : NULL);
    struct route *route = route_for(entry, object.start, &way);
    if (!route) {
        spare = way;
        return &spare;
    }
    enlist(entry);
    if (validity != VALID_ONCE && epoch == began) {
        route->live_size = way.size;
        if (validity == VALID_FOR_ALL)
            entry->direct = way.direct;
        if (way.screen.target)
            entry->screen = &route->way.screen;
        if (epoch != began)
            forget(entry);
    }
    return &route->way;
}

static const struct way *way_of(struct entry *entry, const struct symbol *symbol, bool twin,
                                const void *caller)
{
    for (const struct route *route = entry->routes; route; route = route->older)
        if ((uintptr_t)caller - route->start < route->live_size)
            return &route->way;
    const int host_errno = errno;
    const struct way *way = bind(entry, symbol, twin, caller);
    errno = host_errno;
    return way;
}

const struct way *entry_way(struct entry *entry, const struct symbol *symbol, bool twin,
                            const void *caller)
{
    const void **last = &last_local_caller[symbol->api];
    const struct way *way = way_of(entry, symbol, twin, caller);
    if (way->reach == REACH_LOCAL)
        *last = caller;
    else if (way->reach == REACH_NONE && *last)
        way = way_of(entry, symbol, twin, *last);
    return way;
}
