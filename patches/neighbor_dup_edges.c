/* To suit periodic grids, MPICH posts the receives of MPI_Neighbor_alltoall in reverse order, and
 * from 4.1 those of the v and w forms. It does so for graphs too, whose repeated edges then match
 * backwards. */
#include "patches/collective/neighbor_order.h"

extern const struct fix neighbor_dup_edges;

static int watch(struct collective_call *call, const struct step *next)
{
    const int topology = topology_of(call->comm);
    if (topology != MPI_GRAPH && topology != MPI_DIST_GRAPH)
        return pass_on(call, next);
    return neighbor_order_mend(call, next, &neighbor_dup_edges, topology);
}

const struct fix neighbor_dup_edges = {
    .id = "neighbor-dup-edges",
    .summary = "Neighbourhood all-to-alls reverse the blocks of a graph's repeated edges",
    .details = "The receiver describes its blocks in the order in which the library fills them, "
               "which a trial on a one-rank graph shows at the first such call. The messages stay "
               "the same.",
    .calls = "MPI_Neighbor_alltoall*",
    .upstream = "https://github.com/pmodels/mpich/pull/7945",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0), .fixed_in = VERSION(5, 0, 2)}),
    .hooks = HOOKS(ON(Neighbor_alltoall, watch), ON(Neighbor_alltoallv, watch),
                   ON(Neighbor_alltoallw, watch)),
};
