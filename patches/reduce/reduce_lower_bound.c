#include "patches/reduce/support/shifted.h"
#include "patches/support/held_handles.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/communicator.h"

extern const struct fix reduce_lower_bound;

/* The library holds the handles of a non-blocking call, and not those of a persistent one. */
static int pass_on_and_hold(struct reduce_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && call->symbol->form == PERSISTENT)
        hold_for_reduction(call);
    return error;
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
    return comm_size(call->comm) > 1 &&
           (call->symbol->function == CALL_Allreduce ? call->count > 1
                                                     : version >= VERSION(4, 1, 0));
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
    const bool is_plain = !call->op || op_is_predefined(call->op) ||
                          !open_mpi_is_committed(call->datatype) ||
                          opal_type_of(call->datatype)->true_lb == 0;
    return LIKELY(is_plain) ? pass_on(call, next) : with_users_op(call, next);
}

static int begin_watching(struct operation_call *call, const struct step *next)
{
    fix_arm(&reduce_lower_bound);
    return pass_on(call, next);
}

const struct fix reduce_lower_bound = {
    .id = "reduce-lower-bound",
    .summary = "A reduction overruns the heap if its datatype's data does not begin at offset 0",
    .cause = "Open MPI allocates as many bytes as the data spans, and some algorithms then ignore "
             "the offset of the first byte. These are the rings of MPI_Allreduce and "
             "MPI_Iallreduce, the chain and the reduce-scatter of MPI_Ireduce, and MPI_Reduce in "
             "coll/han.",
    .repair = "The library gets a datatype and buffers that are shifted to offset 0, and an "
              "operation that shifts them back for the program's own. Reductions are watched only "
              "after the program has created an operation.",
    .limits = "Not mended: a program that uses only sessions, and the non-blocking and persistent "
              "forms before 4.0.2.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON(Op_create, begin_watching)),
    .late_hooks = HOOKS(ON_CALLS(Reduce, ANY_FORM, WITH_DERIVED_TYPE, watch),
                        ON_CALLS(Allreduce, ANY_FORM, WITH_DERIVED_TYPE, watch)),
};
