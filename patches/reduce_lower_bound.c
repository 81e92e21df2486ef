/* Open MPI's reductions allocate as many bytes as the data spans. Some then use that block as a
 * buffer's address, and so miss it by the offset of the data's first byte: the rings of
 * MPI_Allreduce and MPI_Iallreduce, the chain and the reduce-scatter of MPI_Ireduce, and coll/han's
 * MPI_Reduce. */
#include "patches/collective/shifted.h"
#include "patches/request/held_handles.h"
#include "shim/abi/open_mpi_op.h"
#include "shim/communicator.h"
#include "shim/fix.h"

extern const struct fix reduce_lower_bound;

static struct holdings holdings = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* The library holds the handles of a non-blocking call, and not those of a persistent one. */
static int pass_on_and_hold(struct reduce_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || call->symbol->form != PERSISTENT)
        return error;
    struct held *const held = held_for_reduction(call);
    if (!held)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    holdings_keep(&holdings, held);
    return MPI_SUCCESS;
}

/* A ring needs an element for each rank, and coll/han came with 4.1. Before 4.0.2 the library does
 * not hold a request's handles, and nothing would tell us when to free ours. */
static bool is_ours_to_mend(const struct reduce_call *call)
{
    const unsigned version = library_of(API_MPI)->version;
    if (call->symbol->function == CALL_Allreduce && call->sendbuf == call->recvbuf)
        return false; /* it lets MPI_BOTTOM pass as both, and no other address */
    if (call->symbol->form != BLOCKING)
        return version >= VERSION(4, 0, 2);
    return call->symbol->function == CALL_Allreduce ? call->count > 1 : version >= VERSION(4, 1, 0);
}

__attribute__((noinline)) static int with_users_op(struct reduce_call *call,
                                                   const struct step *next)
{
    const mpi_aint shift = is_ours_to_mend(call) ? shift_of(call) : 0;
    if (shift == 0 || !fix_engage(&reduce_lower_bound))
        return pass_on(call, next);
    return shifted_reduce(call, next, shift, pass_on_and_hold);
}

/* A predefined operation takes only predefined datatypes, which begin at 0. */
static int watch(struct reduce_call *call, const struct step *next)
{
    const bool is_plain = !call->op || op_is_predefined(call->op);
    return LIKELY(is_plain) ? pass_on(call, next) : with_users_op(call, next);
}

static int begin_watching(struct operation_call *call, const struct step *next)
{
    if (op_layout_is_known(library_of(API_MPI)))
        fix_arm(&reduce_lower_bound);
    return pass_on(call, next);
}

static int let_go(struct request_call *call, const struct step *next)
{
    return holdings_let_go(&holdings, call, next);
}

static const char *prepare(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) ? NULL : "it counts Open MPI's references";
}

const struct fix reduce_lower_bound = {
    .id = "reduce-lower-bound",
    .summary = "A reduction overruns the heap if its datatype's data does not begin at offset 0",
    .details = "The library gets the datatype and the buffers shifted so that it does, and an "
               "operation that shifts them back for the program's own. No reduction is watched "
               "until the program makes an operation. It is not mended in a program that uses "
               "only sessions, nor in the non-blocking and persistent forms before 4.0.2.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .prepare = prepare,
    .hooks = HOOKS(ON(Op_create, begin_watching)),
    .late_hooks = HOOKS(ON(Reduce, watch), ON(Allreduce, watch), ON(Request_free, let_go)),
};
