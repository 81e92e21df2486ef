#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

#include <stdatomic.h>

extern const struct fix dist_graph_loop_hang;

/* Unlike MPI_Comm_dup, this runs none of the program's attribute callbacks. */
static int make_copy(mpi_comm comm, mpi_comm *copy)
{
    mpi_group all;
    int error = mpi_Comm_group(comm, &all);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Comm_create(comm, all, copy);
    mpi_Group_free(&all);
    return error;
}

/* A program that makes one graph as it starts is far from those tags, and is not troubled. */
static bool is_worth_telling(mpi_comm comm)
{
    static atomic_bool made_one;
    return atomic_exchange(&made_one, true) && comm_rank(comm) == 0;
}

/* The copy from which this thread is making a graph, until the graph has taken it over. */
static PER_THREAD mpi_comm parent_on_offer;

/* Without reordering, the library now makes the graph's communicator just as we made the copy. The
 * barrier keeps the program's collectives from a rank that is still looking for edges. */
static int take_the_copy(mpi_comm comm, mpi_group group, struct mpi_comm_cell *newcomm)
{
    mpi_group all = NULL;
    if (comm && comm == parent_on_offer)
        mpi_Comm_group(comm, &all);
    const bool is_alike = all && all == group;
    if (all)
        mpi_Group_free(&all);
    if (!is_alike)
        return mpi_ompi_comm_create(comm, group, (mpi_comm *)newcomm);
    parent_on_offer = NULL;
    mpi_comm_store(newcomm, 0, comm);
    return mpi_Barrier(comm);
}

static int use_a_fresh_parent(struct topology_call *call, const struct step *next)
{
    if (comm_size(call->comm) < 2 || comm_is_inter(call->comm) ||
        !fix_engage_on(&dist_graph_loop_hang, call->comm, is_worth_telling(call->comm)))
        return pass_on(call, next);
    mpi_comm parent;
    int error = make_copy(call->comm, &parent);
    if (error != MPI_SUCCESS)
        return error;
    call->comm = parent;
    /* With hints, topo/basic frees the communicator that it has made. */
    const bool offers = !call->reorder && call->info == MPI_INFO_NULL;
    parent_on_offer = offers ? parent : NULL;
    error = pass_on(call, next);
    if (!offers || parent_on_offer)
        mpi_Comm_free(&parent);
    parent_on_offer = NULL;
    return error;
}

const struct fix dist_graph_loop_hang = {
    .id = "dist-graph-loop-hang",
    .summary = "MPI_Dist_graph_create can hang, or give wrong edges, when it is called repeatedly",
    .cause = "Open MPI's topo/treematch component sends the edges on the parent communicator, "
             "with the tags -50 and -51. The parent's non-blocking collectives count their tags "
             "down from -27. When they reach those two, a rank can take a collective's message "
             "for an edge.",
    .repair = "Each graph is made from a new copy of its parent, whose tags are all unused.",
    .limits = "A call that has hints or may reorder the ranks needs one more communicator while it "
              "runs, and takes twice as long. If the fix is not active, the "
              "job is warned at its second graph.",
    .calls = "MPI_Dist_graph_create",
    .upstream = "https://github.com/open-mpi/ompi/issues/13918",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0), .fixed_in = VERSION(5, 0, 11)}),
    .needs = NEEDS(NEED_OPEN_MPI),
    .hooks = HOOKS(ON(Dist_graph_create, use_a_fresh_parent),
                   INSTEAD_OF(ompi_comm_create, take_the_copy)),
};
