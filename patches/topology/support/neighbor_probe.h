/* The order in which the library posts the receives of a neighbourhood all-to-all. It differs with
 * the release, the function, its form and the topology, so it is found by trial. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

enum posting_order {
    POSTS_UNKNOWN,
    POSTS_RIGHTLY,
    POSTS_AS_LISTED,
    POSTS_REVERSED,
};

/* An `after_start`: try each function on communicators of this rank alone. */
const char *neighbor_order_probe(void);

/* Hooks that do so later, where a session has started the library. */
start_hook neighbor_probe_after_init;
comm_join_hook neighbor_probe_after_first_comm;
#define PROBE_AFTER_SESSIONS                                                         \
    ON(Init, neighbor_probe_after_init), ON(Init_thread, neighbor_probe_after_init), \
        ON(Comm_create_from_group, neighbor_probe_after_first_comm)

enum posting_order neighbor_posting_order(unsigned function, enum form form, bool cartesian);
