#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix pack_bottom;

/* Makes the buffer the address of its first byte, and the type one that finds the same data from
 * there. False where the null pointer is just that, which the library has the right error for. */
static bool rebase(void **buffer, mpi_count count, mpi_type *type)
{
    mpi_count first = 0, length;
    if (count <= 0 || *type == MPI_DATATYPE_NULL)
        return false;
    mpi_Type_get_true_extent_x(*type, &first, &length);
    if (first == 0 || !fix_engage(&pack_bottom))
        return false;

    mpi_type moved;
    if (buffer_shift_type(*type, first, &moved) != MPI_SUCCESS)
        return false;
    *buffer = (void *)first;
    *type = moved;
    return true;
}

/* `buffer` and `type` are the call's own fields. */
static int mend(struct call *call, const struct step *next, void **buffer, mpi_count count,
                mpi_type *type)
{
    if (LIKELY(*buffer) || !rebase(buffer, count, type))
        return pass_on(call, next);
    mpi_type moved = *type;
    const int error = pass_on(call, next);
    mpi_Type_free(&moved);
    return error;
}

static int native(struct pack_call *call, const struct step *next)
{
    void **typed = call->symbol->function == CALL_Pack ? (void **)&call->inbuf : &call->outbuf;
    return mend(&call->head, next, typed, call->count, &call->datatype);
}

static int external(struct external_call *call, const struct step *next)
{
    const bool packs = call->symbol->function == CALL_Pack_external;
    void **typed = packs ? (void **)&call->inbuf : &call->outbuf;
    return mend(&call->head, next, typed, call->count, &call->datatype);
}

const struct fix pack_bottom = {
    .id = "pack-bottom",
    .summary = "MPI_Pack and MPI_Unpack refuse MPI_BOTTOM",
    .cause = "MPICH's bindings treat MPI_BOTTOM as a null pointer.",
    .repair = "The call gets the address of the data, and a datatype that is shifted back by the "
              "same amount.",
    .limits =
        "From 4.1 on, MPICH refuses only counts above 1, and the external32 calls. That is rare "
        "and gives an error message, so there the fix is opt-in: set MPIMEND_FIX_PACK_BOTTOM=on.",
    .calls = "MPI_Pack MPI_Unpack MPI_Pack_external MPI_Unpack_external",
    .upstream = "https://github.com/pmodels/mpich/commit/6ed358bde9",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_MPICH, .since = VERSION(4, 1, 0), .is_opt_in = true},
                      RANGE_INTEL_MPI, RANGE_MVAPICH),
    .hooks = HOOKS(ON_CALLS(Pack, BLOCKING, WITH_BOTTOM, native),
                   ON_CALLS(Unpack, BLOCKING, WITH_BOTTOM, native), ON(Pack_external, external),
                   ON(Unpack_external, external)),
};
