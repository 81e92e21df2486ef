/* A program may free a datatype or an operation once a request that uses it exists. Open MPI takes
 * references for a collective's request unless it is complete already, and a persistent request
 * counts as complete until it is started. */
#include "patches/request/held_handles.h"
#include "shim/abi/open_mpi_op.h"
#include "shim/communicator.h"
#include "shim/fix.h"

extern const struct fix persistent_freed_handles;

static struct holdings holdings = {.lock = PTHREAD_MUTEX_INITIALIZER};
static bool can_hold;

static void keep(struct held *held)
{
    if (holdings_keep(&holdings, held)) {
        fix_engage(&persistent_freed_handles);
        fix_arm(&persistent_freed_handles);
    }
}

/* How many of this rank's send and receive types mean anything. The others may be any bits. */
static struct degrees significant_types(const struct collective_call *call)
{
    const bool is_root = comm_is_root(call->comm, call->root), is_member = call->root >= 0;
    const bool sends = call->sendbuf != MPI_IN_PLACE;
    switch (call->symbol->function) {
    case CALL_Barrier:
        return (struct degrees){0};
    case CALL_Bcast:
        return (struct degrees){.in = is_root || is_member};
    case CALL_Gather:
    case CALL_Gatherv:
        return (struct degrees){.in = is_root, .out = is_member && sends};
    case CALL_Scatter:
    case CALL_Scatterv:
        return (struct degrees){.in = is_member && call->recvbuf != MPI_IN_PLACE, .out = is_root};
    case CALL_Alltoallw:
        return (struct degrees){comm_peers(call->comm), sends ? comm_peers(call->comm) : 0};
    case CALL_Neighbor_alltoallw:
        return comm_degrees(call->comm);
    default:
        return (struct degrees){.in = 1, .out = sends};
    }
}

static int hold_for_collective(struct collective_call *call, const struct step *next)
{
    const struct collective_call given = *call; /* later hooks may change it */
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !can_hold)
        return error;
    const struct degrees types = significant_types(&given);
    struct held *const held = held_for(given.request, (size_t)types.in + (size_t)types.out);
    if (!held)
        return comm_raise(given.comm, MPI_ERR_NO_MEM);
    for (size_t i = 0; i < (size_t)types.out; i++)
        held_add_type(held, given.sendtypes ? mpi_type_load(given.sendtypes, i) : given.sendtype);
    for (size_t i = 0; i < (size_t)types.in; i++)
        held_add_type(held, given.recvtypes ? mpi_type_load(given.recvtypes, i) : given.recvtype);
    keep(held);
    return MPI_SUCCESS;
}

static int hold_for_reduce(struct reduce_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !can_hold || call->root == MPI_PROC_NULL)
        return error;
    struct held *const held = held_for_reduction(call);
    if (!held)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    keep(held);
    return MPI_SUCCESS;
}

static int let_go(struct request_call *call, const struct step *next)
{
    return holdings_let_go(&holdings, call, next);
}

static void check_layout(void)
{
    can_hold = op_layout_is_known(library_of(API_MPI));
}

static const char *prepare(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) ? NULL : "it counts Open MPI's references";
}

const struct fix persistent_freed_handles = {
    .id = "persistent-freed-handles",
    .summary = "A persistent collective crashes if its datatype or operation was freed after _init",
    .details = "A reference to each is held until MPI_Request_free. No wait or test is wrapped.",
    .calls = "MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init MPI_Reduce*_init "
             "MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .prepare = prepare,
    .after_start = check_layout,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, hold_for_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, hold_for_reduce)),
    .late_hooks = HOOKS(ON(Request_free, let_go)),
};
