#include "shim/catalogue/fix.h"
#include "shim/hooks/filter.h"
#include "shim/mpi/buffer.h"

extern const struct fix unpack_empty_type;

static int look_for_empty_types(struct type_commit_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && block_bytes(1, mpi_type_load(call->datatype, 0)) == 0)
        fix_arm(&unpack_empty_type);
    return error;
}

/* The library still judges the other arguments. */
static int move_no_items(struct pack_call *call, const struct step *next)
{
    if (call->count > 0 && call->datatype != MPI_DATATYPE_NULL &&
        block_bytes(1, call->datatype) == 0 && fix_engage(&unpack_empty_type)) {
        call->count = 0;
        call->datatype = MPI_BYTE;
    }
    return pass_on(call, next);
}

const struct fix unpack_empty_type = {
    .id = "unpack-empty-type",
    .summary = "MPI_Pack and MPI_Unpack crash on a datatype of size 0",
    .cause = "MPICH's datatype engine divides by the size.",
    .repair = "The call gets a count of no bytes. These calls are watched only after the program "
              "has committed such a datatype.",
    .calls = "MPI_Pack MPI_Unpack",
    .upstream = "https://github.com/pmodels/mpich/issues/6234",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .hooks = HOOKS(ON(Type_commit, look_for_empty_types)),
    .late_hooks = HOOKS(ON_CALLS(Pack, BLOCKING, WITH_DERIVED_TYPE, move_no_items),
                        ON_CALLS(Unpack, BLOCKING, WITH_DERIVED_TYPE, move_no_items)),
};
