#include "calls/mpi.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/libraries/abi/open_mpi_window.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/typemap.h"

extern const struct fix get_accumulate_long;

/* A fragment also holds a header and a description of the datatype. */
static bool may_be_long(mpi_count bytes)
{
    enum { DESCRIPTION = 512 };
    const unsigned *fragment = open_mpi_parameter("osc_pt2pt_buffer_size");
    return fragment && bytes + DESCRIPTION > *fragment;
}

static bool is_one_block(mpi_count count, mpi_type type)
{
    struct typemap *const map = typemap_read(type);
    const bool is =
        !map || (map->first == 0 && (count == 1 ? map->dense : typemap_is_contiguous(map)));
    typemap_free(map);
    return is;
}

static int watch(struct accumulate_call *call, const struct step *next)
{
    if (call->op != MPI_NO_OP && call->target != MPI_PROC_NULL &&
        !mpi_is_built_in(call->target_type) && window_may_be_of(call->window, "pt2pt") &&
        may_be_long(block_bytes(call->target_count, call->target_type)) &&
        !is_one_block(call->target_count, call->target_type))
        fix_engage(&get_accumulate_long);
    return pass_on(call, next);
}

const struct fix get_accumulate_long = {
    .id = "get-accumulate-long",
    .summary = "MPI_Get_accumulate of 8 KiB or more gives wrong values, or corrupts the heap, if "
               "the target type is not one block from offset 0",
    .cause = "For a long call, Open MPI's osc/pt2pt component uses the target's datatype for its "
             "own packed buffer, and none for the window.",
    .repair = "None. It would take several short calls, for which one request cannot stand. Make "
              "the calls shorter, or raise OMPI_MCA_osc_pt2pt_buffer_size on every rank.",
    .limits = "There is no warning for a shorter call whose datatype has a long description.",
    .calls = "MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(Get_accumulate, watch), ON(Rget_accumulate, watch)),
};
