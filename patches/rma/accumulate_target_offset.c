#include "calls/mpi.h"
#include "patches/rma/support/elements.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/mpi/buffer.h"

extern const struct fix accumulate_target_offset;

/* This runs on the target, in the progress loop. */
static int watch(struct apply_step_call *call, const struct step *next)
{
    const struct opal_datatype *type = opal_type_of(call->datatype);
    if (LIKELY(type->lb == type->true_lb))
        return pass_on(call, next);
    const struct elements elements = elements_of(call->items, call->datatype);
    /* The library refuses a predefined pair that has padding. */
    if (elements.count > 0 && open_mpi_is_contiguous(2, elements.type) &&
        fix_engage(&accumulate_target_offset)) {
        call->target = displaced(call->target, type->true_lb);
        call->items = (int)elements.count;
        call->datatype = elements.type;
    }
    return pass_on(call, next);
}

const struct fix accumulate_target_offset = {
    .id = "accumulate-target-offset",
    .summary = "An accumulate changes the wrong elements if its target type is one block, such as "
               "a row of a subarray",
    .cause = "For a target type without gaps, Open MPI's osc/pt2pt component begins at the lower "
             "bound, and not at the first element.",
    .repair = "The target is given the address of the first element, and a count of elements.",
    .limits = "Each rank mends only its own windows.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = elements_prepare,
    .hooks = HOOKS(ON_FORMS(ompi_osc_base_process_op, BLOCKING | INNER_CALLS, watch)),
};
