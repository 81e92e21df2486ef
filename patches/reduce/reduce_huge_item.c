#include "patches/reduce/support/arguments.h"
#include "patches/support/start_and_wait.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

extern const struct fix reduce_huge_item;

/* No smaller extent was seen to fail. */
enum { LARGEST_SAFE_EXTENT = 128 << 10 };

static int watch(struct reduce_call *call, const struct step *next)
{
    if (!is_commutative_users_op(call->op) || block_bytes(call->count, call->datatype) == 0 ||
        extent_of(call->datatype) <= LARGEST_SAFE_EXTENT || comm_size(call->comm) < 2 ||
        comm_is_inter(call->comm) ||
        !fix_engage_on(&reduce_huge_item, call->comm, comm_rank(call->comm) == 0))
        return pass_on(call, next);
    return start_and_wait(&call->head, &call->request, &reduce_huge_item);
}

const struct fix reduce_huge_item = {
    .id = "reduce-huge-item",
    .summary =
        "A reduction hangs or stops on an assertion if its datatype's extent is above 128 KiB",
    .cause = "Some of Intel MPI's algorithms for one node fail on such an item, if the program's "
             "operation commutes. The processor, the size and the ranks choose them.",
    .repair = "The non-blocking form is used, which takes other algorithms.",
    .calls = "MPI_Reduce MPI_Allreduce",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES(RANGE_INTEL_MPI),
    .needs = NEEDS(NEED_VENDORS_MPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_CALLS(Reduce, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Allreduce, BLOCKING, WITH_DERIVED_TYPE, watch)),
};
