#include "patches/topology/support/neighbor_order.h"
#include "patches/topology/support/neighbor_probe.h"

extern const struct fix neighbor_dup_edges;

static int watch(struct collective_call *call, const struct step *next)
{
    return neighbor_order_mend(call, next, &neighbor_dup_edges, false);
}

const struct fix neighbor_dup_edges = {
    .id = "neighbor-dup-edges",
    .summary = "Neighbourhood all-to-alls reverse the blocks of a graph's repeated edges",
    .cause = "To suit periodic grids, MPICH posts the receives of MPI_Neighbor_alltoall in "
             "reverse order, and from 4.1 also those of the v and w forms. It does so for graphs "
             "too, where repeated edges then match backwards.",
    .repair = "The receiver describes its blocks in the order in which the library fills them. A "
              "test on one rank finds that order when MPI starts. The messages stay the same.",
    .limits = "If MPI was started by a call that bypassed the preload, the test cannot run, and "
              "the job is warned.",
    .calls = "MPI_Neighbor_alltoall*",
    .upstream = "https://github.com/pmodels/mpich/pull/7945",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0), .fixed_in = VERSION(5, 0, 2)},
                      RANGE_MVAPICH),
    .after_start = neighbor_order_probe,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(PROBE_AFTER_SESSIONS, ON(Neighbor_alltoall, watch),
                   ON(Neighbor_alltoallv, watch), ON(Neighbor_alltoallw, watch)),
    .warning_hooks = HOOKS(ON(Neighbor_alltoall, watch), ON(Neighbor_alltoallv, watch),
                           ON(Neighbor_alltoallw, watch)),
};
