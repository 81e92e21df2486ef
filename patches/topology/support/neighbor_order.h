/* Neighbourhood all-to-alls in which one rank is a neighbour more than once. The libraries send
 * their blocks in the order of the list and under one tag, so the order in which they post their
 * receives decides where each block lands. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* Pass on a Neighbor_alltoall, v or w, with each block that the library would misplace described at
 * the place where the library will put it. The fix is for grids, or else for graphs. */
int neighbor_order_mend(struct collective_call *call, const struct step *next,
                        const struct fix *fix, bool cartesian);
