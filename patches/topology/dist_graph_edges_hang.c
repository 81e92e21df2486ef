#include "patches/topology/support/edges.h"

extern const struct fix dist_graph_edges_hang;

static int watch(struct topology_call *call, const struct step *next)
{
    return edges_exchange(&dist_graph_edges_hang, call, next);
}

const struct fix dist_graph_edges_hang = {
    .id = "dist-graph-edges-hang",
    .summary = "MPI_Dist_graph_create hangs if the graph has an edge",
    .cause = "MVAPICH probes for the messages that carry the edges, and never finds them.",
    .repair = "The ranks exchange the edges by all-to-alls, and call "
              "MPI_Dist_graph_create_adjacent.",
    .calls = "MPI_Dist_graph_create",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES(RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Dist_graph_create, watch)),
};
