#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/libraries/abi/open_mpi_window.h"

extern const struct fix accumulate_short_int;

/* An accumulate's datatype is built from one predefined type, and no other has these two parts. */
static void warn(mpi_type type, bool is_derived, mpi_win window)
{
    if (op_layout_check() || !open_mpi_is_committed(type))
        return;
    const uint32_t parts = opal_type_of(MPI_SHORT_INT)->basic_types;
    if ((opal_type_of(type)->basic_types & parts) == parts &&
        (is_derived || window_may_be_of(window, "rdma")))
        fix_engage(&accumulate_short_int);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    warn(call->target_type, call->target_type != MPI_SHORT_INT || call->origin_type != MPI_SHORT_INT, call->window);
    return pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    warn(call->datatype, false, call->window);
    return pass_on(call, next);
}

const struct fix accumulate_short_int = {
    .id = "accumulate-short-int",
    .summary = "Accumulating MPI_SHORT_INT gives wrong values",
    .cause = "Open MPI's osc/rdma component assumes that a predefined type has no gap inside it, "
             "and so do the others within a derived type. This one has two bytes between the short "
             "and the int.",
    .repair = "None. The library can move such a pair only together with its gap, which is not "
              "the call's to change. Use MPI_2INT.",
    .limits = "The warning also comes for some calls that are right, as where the target's memory "
              "is shared.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FAMILY(accumulate, watch), ON_FAMILY(fetch, watch_fetch)),
};
