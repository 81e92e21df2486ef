#include "calls/mpi.h"
#include "patches/io/support/flat_struct.h"

extern const struct fix accumulate_dense_struct;

static int give_a_list(struct accumulate_call *call, const struct step *next)
{
    if (call->target != MPI_PROC_NULL && call->target_count > 0 && call->op != MPI_NO_OP)
        flatten_struct(&call->target_type, &accumulate_dense_struct);
    return pass_on(call, next);
}

const struct fix accumulate_dense_struct = {
    .id = "accumulate-dense-struct",
    .summary =
        "An accumulate stops on an assertion if its target type holds a struct whose members "
        "touch",
    .cause = "Where MPICH reduces without yaksa, it lists the target's blocks. yaksa counts such a "
             "struct as several blocks, and lists it as one. That path serves long double and "
             "complex numbers, and all types beside the fix unsigned-minmax.",
    .repair =
        "The call gets a target type with the same type map, built as a plain list of blocks.",
    .limits = "Not mended: structs of pair types.",
    .calls = "MPI_Accumulate MPI_Raccumulate MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)}),
    .needs = NEEDS(NEED_MPICH),
    .hooks = HOOKS(ON_FAMILY_CALLS(accumulate, ANY_FORM, WITH_DERIVED_TYPE, give_a_list)),
};
