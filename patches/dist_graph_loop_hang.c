/* Open MPI's topo/treematch component hands out a graph's edges on the parent communicator, with
 * the tags -50 and -51 and from any source. The parent's non-blocking collectives count their tags
 * down from -27, and each new communicator costs it three or more. When they come to those two, a
 * rank that still waits for edges takes the next collective's message for one. */
#include "shim/communicator.h"
#include "shim/fix.h"

#include <stdatomic.h>

extern const struct fix dist_graph_loop_hang;

/* Unlike MPI_Comm_dup, this runs none of the program's attribute callbacks. */
static int make_twin(mpi_comm comm, mpi_comm *twin)
{
    mpi_group all;
    int error = mpi_Comm_group(comm, &all);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Comm_create(comm, all, twin);
    mpi_Group_free(&all);
    return error;
}

/* A program that makes one graph as it starts is far from those tags, and is not troubled. */
static bool is_worth_telling(mpi_comm comm)
{
    static atomic_bool made_one;
    return atomic_exchange(&made_one, true) && comm_rank(comm) == 0;
}

static int use_a_fresh_parent(struct topology_call *call, const struct step *next)
{
    if (comm_size(call->comm) < 2 || comm_is_inter(call->comm) ||
        !fix_engage_as(&dist_graph_loop_hang, is_worth_telling(call->comm)))
        return pass_on(call, next);
    mpi_comm parent;
    int error = make_twin(call->comm, &parent);
    if (error != MPI_SUCCESS)
        return error;
    call->comm = parent;
    error = pass_on(call, next);
    mpi_Comm_free(&parent);
    return error;
}

const struct fix dist_graph_loop_hang = {
    .id = "dist-graph-loop-hang",
    .summary = "MPI_Dist_graph_create can hang, or give wrong edges, when it is called repeatedly",
    .details = "Each graph is made from a new copy of its parent, whose tags are all unused. That "
               "costs one more communicator for the length of the call. Where the fix may not act, "
               "the job is told at its second graph.",
    .calls = "MPI_Dist_graph_create",
    .upstream = "https://github.com/open-mpi/ompi/issues/13918",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0), .fixed_in = VERSION(5, 0, 11)}),
    .hooks = HOOKS(ON(Dist_graph_create, use_a_fresh_parent)),
};
