#pragma once

#include <portals4.h>

typedef ptl_handle_me_t slot;

struct link {
    slot first, slots[2];
    union {
        ptl_handle_ni_t interface;
    } by;
    ptl_handle_eq_t *queues;
    int retries;
};

#define IS_OPEN(handle) ((handle) != PTL_INVALID_HANDLE)

static inline int link_is_idle(const struct link *link)
{
    return link->first == PTL_INVALID_HANDLE;
}

int links_match(const struct link *a, const struct link *b);
