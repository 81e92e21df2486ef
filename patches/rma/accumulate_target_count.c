#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/libraries/abi/open_mpi_window.h"

extern const struct fix accumulate_target_count;

/* osc/ucx has done with the datatype when the call returns. */
__attribute__((noinline)) static int as_one_item(struct accumulate_call *call,
                                                 const struct step *next)
{
    mpi_type whole;
    if (call->op == MPI_NO_OP || call->op == MPI_REPLACE ||
        !window_may_be_of(call->window, "ucx") || !fix_engage(&accumulate_target_count) ||
        mpi_Type_contiguous((int)call->target_count, call->target_type, &whole) != MPI_SUCCESS)
        return pass_on(call, next);
    mpi_Type_commit(&whole);
    call->target_count = 1;
    call->target_type = whole;
    const int error = pass_on(call, next);
    mpi_Type_free(&whole);
    return error;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    return call->target_count > 1 && fits_int(call->target_count) &&
                   open_mpi_is_derived(call->target_type)
               ? as_one_item(call, next)
               : pass_on(call, next);
}

const struct fix accumulate_target_count = {
    .id = "accumulate-target-count",
    .summary = "An accumulate loses data or crashes if it has several items of a derived target "
               "type",
    .cause = "Open MPI's osc/ucx component makes room for the elements of only one item.",
    .repair = "The call gets one item of a datatype that holds them all.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_DERIVED_TYPE, watch)),
};
