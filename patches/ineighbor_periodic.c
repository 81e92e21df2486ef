/* Along a periodic dimension of one or two ranks, both neighbours are the same process, and what it
 * sends downwards must arrive in the block for the upper neighbour. Open MPI's libnbc posts its
 * receives in the order of the list, as its blocking calls did before 4.0.3. So does MPICH, or else
 * it reverses the whole list, which is right for one such dimension only. */
#include "patches/collective/neighbor_order.h"

extern const struct fix ineighbor_periodic;

static int watch(struct collective_call *call, const struct step *next)
{
    if (topology_of(call->comm) != MPI_CART)
        return pass_on(call, next);
    return neighbor_order_mend(call, next, &ineighbor_periodic, MPI_CART);
}

const struct fix ineighbor_periodic = {
    .id = "ineighbor-periodic",
    .summary = "Neighbourhood all-to-alls swap the blocks of a periodic dimension of size 1 or 2",
    .details = "The receiver describes its blocks in the order in which the library fills them, "
               "which a trial on a one-rank grid shows at the first such call. The messages stay "
               "the same.",
    .calls = "MPI_Neighbor_alltoall*",
    .upstream = "https://github.com/open-mpi/ompi/issues/14430",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)},
                      {LIBRARY_MPICH, .since = VERSION(3, 0, 0), .fixed_in = VERSION(5, 0, 2)}),
    .hooks = HOOKS(ON(Neighbor_alltoall, watch), ON(Neighbor_alltoallv, watch),
                   ON(Neighbor_alltoallw, watch)),
};
