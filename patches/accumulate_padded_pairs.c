/* osc/rdma takes an array of any predefined type for dense. With a pair that ends in padding, it
 * moves too few bytes and reduces past the end of its buffer. It goes through a derived type pair
 * by pair. osc/ucx and osc/pt2pt get the derived type wrong as well. */
#include "shim/abi/open_mpi_window.h"
#include "shim/fix.h"

extern const struct fix accumulate_padded_pairs;

__attribute__((noinline)) static int as_derived(struct accumulate_call *call,
                                                const struct step *next)
{
    mpi_type pair;
    if (call->target_count <= 1 || !window_is_of(call->window, "rdma") ||
        !fix_engage(&accumulate_padded_pairs) ||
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
    .details =
        "So do MPI_LONG_INT and MPI_LONG_DOUBLE_INT. On a window of osc/rdma that the program has "
        "not renamed, the target's type becomes a derived one of the same layout. That does not "
        "mend the other components, nor MPI_SHORT_INT, whose gap is inside the pair.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .upstream = "https://github.com/open-mpi/ompi/issues/1666",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .hooks = HOOKS(ON_FAMILY(accumulate, watch)),
};
