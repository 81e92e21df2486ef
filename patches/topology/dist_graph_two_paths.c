#include "patches/support/mpich_parameter.h"
#include "patches/topology/support/edges.h"
#include "shim/mpi/communicator.h"

extern const struct fix dist_graph_two_paths;

/* The environment is read once. */
static bool may_have_two_paths(void)
{
    enum { UNKNOWN, ONE, TWO };
    static _Atomic(int) paths;
    if (paths == UNKNOWN)
        paths = fix_is_forced(&dist_graph_two_paths) || !mpich_job_is_on_one_host() ||
                        mpich_parameter_text("NUM_CLIQUES") ||
                        mpich_parameter_text("ODD_EVEN_CLIQUES")
                    ? TWO
                    : ONE;
    return paths == TWO;
}

/* Even two ranks can meet the fault, since a rank also sends edges to itself. */
static int watch(struct topology_call *call, const struct step *next)
{
    return may_have_two_paths() && comm_size(call->comm) > 1
               ? edges_exchange(&dist_graph_two_paths, call, next)
               : pass_on(call, next);
}

const struct fix dist_graph_two_paths = {
    .id = "dist-graph-two-paths",
    .summary = "Across nodes, MPI_Dist_graph_create sometimes gives wrong edges",
    .cause = "MPICH probes for a list of edges from any source, and then receives from any source. "
             "With messages from this node and from another, it can receive another list than the "
             "one that it measured.",
    .repair = "The ranks exchange the edges by all-to-alls, and call "
              "MPI_Dist_graph_create_adjacent.",
    .calls = "MPI_Dist_graph_create",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH_CH4_OFI, .since = VERSION(4, 1, 0)},
                      {LIBRARY_MPICH_CH4_UCX, .since = VERSION(4, 3, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON(Dist_graph_create, watch)),
};
