#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/typemap.h"

extern const struct fix accumulate_unsigned;

/* The blocks of a derived type may go one by one, so its length says nothing. */
static bool is_short_and_unsigned(mpi_type type, mpi_count count)
{
    enum { MOST_ATOMICS = 32 }; /* osc_rdma_network_max_amo */
    struct typemap *const map = typemap_read(type);
    mpi_type element = map ? map->element : MPI_DATATYPE_NULL;
    typemap_free(map);
    return (count <= MOST_ATOMICS || type != element) &&
           (element == MPI_UNSIGNED || element == MPI_UNSIGNED_LONG ||
            element == MPI_UNSIGNED_LONG_LONG || element == MPI_UINT32_T ||
            element == MPI_UINT64_T);
}

static void warn(mpi_op op, mpi_type type, mpi_count count, mpi_win window)
{
    if ((op != MPI_MIN && op != MPI_MAX) || !window_may_be_of(window, "rdma") ||
        !is_short_and_unsigned(type, count))
        return;
    const bool *uses_atomics = open_mpi_parameter("osc_rdma_acc_use_amo");
    if (uses_atomics && *uses_atomics)
        fix_engage(&accumulate_unsigned);
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    warn(call->op, call->target_type, call->target_count, call->window);
    return pass_on(call, next);
}

static int watch_fetch(struct fetch_call *call, const struct step *next)
{
    warn(call->op, call->datatype, 1, call->window);
    return pass_on(call, next);
}

const struct fix accumulate_unsigned = {
    .id = "accumulate-unsigned",
    .summary = "A short accumulate by MPI_MIN or MPI_MAX compares unsigned integers as signed",
    .cause = "Open MPI's osc/rdma component gives up to 32 elements to the transport's atomics, "
             "which know only signed numbers. A number with its highest bit set is taken for "
             "negative.",
    .repair = "None. The library's other path is not atomic in a window with the hint "
              "acc_single_intrinsic, and would slow the calls whose numbers are small. Set "
              "OMPI_MCA_osc_rdma_acc_use_amo=false for every rank.",
    .calls =
        "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate MPI_Fetch_and_op",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FAMILY(accumulate, watch), ON_FAMILY(fetch, watch_fetch)),
};
