#include "patches/rma/support/plain_op.h"
#include "shim/libraries/abi/open_mpi_type.h"

extern const struct fix accumulate_complex;

static union plain_op plain_sum;

/* The complex types of C, C++ and Fortran are all built from one basic type. */
static void mend(mpi_op *op, mpi_type type, mpi_win window)
{
    if (*op == MPI_SUM && open_mpi_is_committed(type) &&
        UNLIKELY(opal_type_of(type)->basic_types & opal_type_of(MPI_C_FLOAT_COMPLEX)->basic_types))
        plain_op_use(&plain_sum, op, window, &accumulate_complex);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    mend(&call->op, call->target_type, call->window);
    return pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    mend(&call->op, call->datatype, call->window);
    return pass_on(call, next);
}

static const char *copy_operation(void)
{
    return plain_op_copy(&plain_sum, MPI_SUM);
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
    .after_start = copy_operation,
    .order = ORDER_LAST,
    .hooks = HOOKS(
        ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_FLOAT_COMPLEX | WITH_DERIVED_TYPE, watch),
        ON_FAMILY_CALLS(fetch, ANY_FORM, WITH_FLOAT_COMPLEX | WITH_DERIVED_TYPE, watch_fetch)),
};
