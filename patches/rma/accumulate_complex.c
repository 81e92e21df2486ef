#include "patches/rma/support/plain_op.h"
#include "shim/libraries/abi/open_mpi_type.h"

extern const struct fix accumulate_complex;

/* The complex types of C, C++ and Fortran are all built from one basic type. */
static bool is_affected(mpi_op op, mpi_type type)
{
    return op == MPI_SUM && open_mpi_is_committed(type) &&
           opal_type_of(type)->basic_types & opal_type_of(MPI_C_FLOAT_COMPLEX)->basic_types;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return is_affected(call->op, call->target_type)
               ? plain_op_pass_on(&call->head, next, &call->op, call->window, &accumulate_complex)
               : pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    return is_affected(call->op, call->datatype)
               ? plain_op_pass_on(&call->head, next, &call->op, call->window, &accumulate_complex)
               : pass_on(call, next);
}

const struct fix accumulate_complex = {
    .id = "accumulate-complex",
    .summary = "A short accumulate by MPI_SUM adds single-precision complex numbers as integers",
    .cause = "Open MPI's mark for a complex type includes its mark for an integer. So osc/rdma "
             "gives up to 32 such numbers to the transport's atomic addition.",
    .repair = "The call gets a copy of the operation that has no network atomic. The library then "
              "does what it does for floating-point numbers, as Open MPI 5 does.",
    .limits = "What a bare rank accumulates stays wrong.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .upstream = "https://github.com/open-mpi/ompi/commit/dfde70f7dd",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .order = ORDER_LAST,
    .hooks =
        HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_TWO_PARTS | WITH_DERIVED_TYPE, watch),
              ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_TWO_PARTS | WITH_DERIVED_TYPE, watch_fetch)),
};
