#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix topology_map;

static bool holds(const struct topology_map_call *call, int rank)
{
    if (call->symbol->function == CALL_Graph_map)
        return rank < call->nodes;
    for (int i = 0; i < call->ndims; i++) {
        if (call->dims[i] <= 0)
            return true;
        rank /= call->dims[i];
    }
    return rank == 0;
}

static int leave_out_the_rest(struct topology_map_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && *call->newrank >= 0 && !holds(call, *call->newrank) &&
        fix_engage(&topology_map))
        *call->newrank = MPI_UNDEFINED;
    return error;
}

const struct fix topology_map = {
    .id = "topology-map",
    .summary = "MPI_Cart_map and MPI_Graph_map give a rank to a process outside the topology",
    .cause = "Unless the communicator already has such a topology, Open MPI returns the caller's "
             "own rank, and ignores the size of the grid or graph.",
    .repair = "A rank beyond the last node becomes MPI_UNDEFINED.",
    .calls = "MPI_Cart_map MPI_Graph_map",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .hooks = HOOKS(ON_FAMILY(topology_map, leave_out_the_rest)),
};
