#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_window.h"

extern const struct fix accumulate_misaligned;

static int watch(struct window_make_call *call, const struct step *next)
{
    const bool is_aligned = call->size == 0 || (uintptr_t)call->base % sizeof(uint64_t) == 0;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && !is_aligned && window_is_of(mpi_win_load(call->handle, 0), "rdma"))
        fix_engage(&accumulate_misaligned);
    return error;
}

const struct fix accumulate_misaligned = {
    .id = "accumulate-misaligned",
    .summary = "An accumulate of one element gives wrong values, or crashes, if the element lies "
               "across a multiple of 8 bytes",
    .cause = "Open MPI's osc/rdma component swaps the one aligned word of 8 bytes in which the "
             "element begins. This affects floating-point and complex numbers.",
    .repair = "None. The origin does not know the target's addresses. Align the window, and its "
              "elements of 8 bytes, to 8 bytes.",
    .limits = "The warning comes when a window's base is not so aligned, whatever the window is "
              "used for. It does not come for a misaligned element in an aligned window.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(Win_create, watch)),
};
