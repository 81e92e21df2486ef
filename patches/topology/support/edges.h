/* MPI_Dist_graph_create without a probe: the ranks exchange the edges by all-to-alls, and call
 * MPI_Dist_graph_create_adjacent. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* The whole hook of a job-wide fix. */
int edges_exchange(const struct fix *fix, struct topology_call *call, const struct step *next);
