#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_window.h"

extern const struct fix accumulate_padded_pairs;

__attribute__((noinline)) static int as_derived(struct accumulate_call *call,
                                                const struct step *next)
{
    mpi_type pair;
    if (call->target_count <= 1)
        return pass_on(call, next);
    if (!window_is_of(call->window, "rdma")) {
        if (window_is_of(call->window, "ucx") || window_is_of(call->window, "pt2pt") ||
            window_is_renamed(call->window))
            fix_give_up(&accumulate_padded_pairs, "the window is renamed, or is not osc/rdma's");
        return pass_on(call, next);
    }
    if (!fix_engage(&accumulate_padded_pairs) ||
        mpi_Type_contiguous(1, call->target_type, &pair) != MPI_SUCCESS)
        return pass_on(call, next);
    mpi_Type_commit(&pair);
    call->target_type = pair;
    const int error = pass_on(call, next);
    mpi_Type_free(&pair);
    return error;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    mpi_type type = call->target_type;
    return UNLIKELY(type == MPI_DOUBLE_INT || type == MPI_LONG_INT || type == MPI_LONG_DOUBLE_INT)
               ? as_derived(call, next)
               : pass_on(call, next);
}

const struct fix accumulate_padded_pairs = {
    .id = "accumulate-padded-pairs",
    .summary = "Accumulating an array of MPI_DOUBLE_INT gives wrong values and corrupts the heap",
    .cause = "Open MPI's osc/rdma component assumes that an array of a predefined type has no "
             "gaps. MPI_DOUBLE_INT, MPI_LONG_INT and MPI_LONG_DOUBLE_INT end in padding, so it "
             "moves too few bytes and then reduces past the end of its buffer.",
    .repair = "The target's datatype is replaced by a derived type with the same layout, which "
              "osc/rdma handles pair by pair.",
    .limits = "Not mended: osc/ucx and osc/pt2pt, and a window that the program has renamed. "
              "For MPI_SHORT_INT see accumulate-short-int.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/1666",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_COUNT_ABOVE(1), watch)),
};
