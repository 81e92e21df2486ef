/* The order in which the library posts the receives of a neighbourhood all-to-all. It differs with
 * the release, the function, its form and the topology, so it is found by trial. */
#pragma once

#include "calls/mpi.h"
#include "shim/fix.h"

enum posting_order {
    ORDER_UNTRIED,
    ORDER_RIGHT, /* or one that we cannot tell, and leave alone */
    ORDER_LISTED,
    ORDER_REVERSED,
};

/* For `function`, in the call's form. The first time, it is run on a communicator of this rank. */
enum posting_order neighbor_posting_order(const struct collective_call *call, const struct fix *fix,
                                          unsigned function, bool cartesian);
