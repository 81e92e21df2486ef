#include "patches/rma/support/elements.h"
#include "patches/rma/support/plain_op.h"

extern const struct fix accumulate_unsigned;

static bool is_unsigned(mpi_type type)
{
    if (open_mpi_is_derived(type))
        type = element_of(type);
    return type == MPI_UNSIGNED || type == MPI_UNSIGNED_LONG || type == MPI_UNSIGNED_LONG_LONG ||
           type == MPI_UINT32_T || type == MPI_UINT64_T;
}

static bool is_affected(mpi_op op, mpi_type type)
{
    return (op == MPI_MIN || op == MPI_MAX) && is_unsigned(type);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return is_affected(call->op, call->target_type)
               ? plain_op_pass_on(&call->head, next, &call->op, call->window, &accumulate_unsigned)
               : pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    return is_affected(call->op, call->datatype)
               ? plain_op_pass_on(&call->head, next, &call->op, call->window, &accumulate_unsigned)
               : pass_on(call, next);
}

const struct fix accumulate_unsigned = {
    .id = "accumulate-unsigned",
    .summary = "A short accumulate by MPI_MIN or MPI_MAX compares unsigned integers as signed",
    .cause = "Open MPI's osc/rdma component gives up to 32 elements to the transport's atomics, "
             "which know only signed numbers. A number with its highest bit set is taken for "
             "negative.",
    .repair = "The call gets a copy of the operation that has no network atomic. The library then "
              "does what it does for floating-point numbers, which is atomic too.",
    .limits =
        "A call for one element then makes a get and a put in the place of one atomic. Within a "
        "node that takes several times as long. What a bare rank accumulates stays wrong.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = elements_prepare,
    .order = ORDER_LAST,
    .hooks = HOOKS(
        ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_UNSIGNED_MINMAX | WITH_DERIVED_TYPE, watch),
        ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_UNSIGNED_MINMAX, watch_fetch)),
};
