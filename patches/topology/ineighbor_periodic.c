#include "patches/topology/support/neighbor_order.h"
#include "patches/topology/support/neighbor_probe.h"

extern const struct fix ineighbor_periodic;

static int watch(struct collective_call *call, const struct step *next)
{
    return neighbor_order_mend(call, next, &ineighbor_periodic, true);
}

const struct fix ineighbor_periodic = {
    .id = "ineighbor-periodic",
    .summary = "Neighbourhood all-to-alls swap the blocks of a periodic dimension of size 1 or 2",
    .cause = "In such a dimension both neighbours are the same process, so only the order of the "
             "receives decides where a block lands. Open MPI posts them in the order of the list "
             "(before 4.0.3 also in the blocking calls). MPICH does the same, or reverses the "
             "whole list.",
    .repair = "The receiver describes its blocks in the order in which the library fills them. A "
              "test on one rank finds that order when MPI starts. The messages stay the same.",
    .limits = "If MPI was started by a call that bypassed the preload, the test cannot run, and "
              "the job is warned.",
    .calls = "MPI_Neighbor_alltoall*",
    .upstream = "https://github.com/open-mpi/ompi/issues/14430",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0), .fixed_in = VERSION(5, 0, 2)},
                      RANGE_INTEL_MPI, RANGE_MVAPICH),
    .after_start = neighbor_order_probe,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(PROBE_AFTER_SESSIONS, ON(Neighbor_alltoall, watch),
                   ON(Neighbor_alltoallv, watch), ON(Neighbor_alltoallw, watch)),
    .warning_hooks = HOOKS(ON(Neighbor_alltoall, watch), ON(Neighbor_alltoallv, watch),
                           ON(Neighbor_alltoallw, watch)),
};
