#include "patches/support/held_handles.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/mpi/collective.h"

extern const struct fix persistent_freed_handles;

static bool hold_types(const struct mpi_request_cell *request, int blocks, mpi_type type,
                       const struct mpi_type_cell *types)
{
    bool holds = blocks > 0 && !types && hold_type(request, type);
    for (int i = 0; types && i < blocks; i++)
        holds |= hold_type(request, mpi_type_load(types, (size_t)i));
    return holds;
}

static int hold_for_collective(struct collective_call *call, const struct step *next)
{
    const struct collective_call given = *call; /* later hooks may change it */
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS)
        return error;
    const struct significant blocks = significant_blocks(&given);
    const bool holds = hold_types(given.request, blocks.sent, given.sendtype, given.sendtypes);
    if (hold_types(given.request, blocks.received, given.recvtype, given.recvtypes) || holds)
        fix_engage(&persistent_freed_handles);
    return MPI_SUCCESS;
}

static int hold_for_reduce(struct reduce_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && call->root != MPI_PROC_NULL && hold_for_reduction(call))
        fix_engage(&persistent_freed_handles);
    return error;
}

const struct fix persistent_freed_handles = {
    .id = "persistent-freed-handles",
    .summary = "A persistent collective crashes if its datatype or operation was freed after _init",
    .cause = "Open MPI takes no references for a request that is complete, and a persistent "
             "request counts as complete until it is started.",
    .repair = "A reference to each datatype and operation is held until MPI_Request_free.",
    .calls = "MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init MPI_Reduce*_init "
             "MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .after_start = op_layout_check,
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, hold_for_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, hold_for_reduce)),
};
