#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix fetch_short_int;

static int watch(struct fetch_call *call, const struct step *next)
{
    mpi_type pair = MPI_SHORT_INT;
    if (call->datatype != pair || !fix_engage(&fetch_short_int))
        return pass_on(call, next);
    return mpi_Get_accumulate(call->sendbuf, call->op != MPI_NO_OP, pair, call->recvbuf, 1, pair,
                              call->target, call->displacement, 1, pair, call->op, call->window);
}

static int warn(struct fetch_call *call, const struct step *next)
{
    if (call->datatype == MPI_SHORT_INT)
        fix_tell_refusal(&fetch_short_int);
    return pass_on(call, next);
}

const struct fix fetch_short_int = {
    .id = "fetch-short-int",
    .summary = "MPI_Fetch_and_op of MPI_SHORT_INT returns only half of the index",
    .cause =
        "In shared memory, MPICH copies the pair's six bytes as if they had no gap between them.",
    .repair = "The call becomes an MPI_Get_accumulate of one pair.",
    .limits = "With the ch3 device that call has the fault too, so the fix only warns.",
    .calls = "MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(
        {.library = LIBRARY_MPICH_CH4, .otherwise = "this fix works only with MPICH's ch4 device"}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_TWO_PARTS, watch)),
    .warning_hooks = HOOKS(ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_TWO_PARTS, warn)),
};
