#include "patches/rma/support/elements.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/buffer.h"

extern const struct fix accumulate_origin_offset;

__attribute__((noinline)) static void describe_by_elements(struct accumulate_call *call)
{
    const struct elements elements = elements_of(call->origin_count, call->origin_type);
    if (elements.count == 0 || !window_may_be_of(call->window, "ucx") ||
        !fix_engage(&accumulate_origin_offset))
        return;
    call->sendbuf = displaced(call->sendbuf, opal_type_of(call->origin_type)->true_lb);
    call->origin_count = elements.count;
    call->origin_type = elements.type;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    if (call->op != MPI_NO_OP && call->op != MPI_REPLACE &&
        open_mpi_is_committed(call->origin_type) &&
        UNLIKELY(opal_type_of(call->origin_type)->true_lb != 0))
        describe_by_elements(call);
    return pass_on(call, next);
}

static int look_for_offsets(struct type_commit_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && opal_type_of(mpi_type_load(call->datatype, 0))->true_lb != 0)
        fix_arm(&accumulate_origin_offset);
    return error;
}

const struct fix accumulate_origin_offset = {
    .id = "accumulate-origin-offset",
    .summary = "An accumulate adds the wrong numbers if its origin type does not begin at the "
               "buffer's address",
    .cause = "For an origin type without gaps, Open MPI's osc/ucx component reads from the "
             "buffer's address, and not from the type's first element.",
    .repair = "The call gets the address of the first element, and a count of elements.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/14175",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = elements_prepare,
    .hooks = HOOKS(ON(Type_commit, look_for_offsets)),
    .late_hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_DERIVED_TYPE, watch)),
};
