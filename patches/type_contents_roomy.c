/* Open MPI duplicates as many entries of the array of datatypes as there is room for, filled in or
 * not. Its Fortran binding, which calls this one, then converts as many again. */
#include "calls/mpi.h"
#include "shim/fix.h"

extern const struct fix type_contents_roomy;

static int ask_for_no_more(struct type_contents_call *call, const struct step *next)
{
    int integers, addresses, datatypes, combiner;
    const int room = call->max_datatypes;
    if (call->datatype == MPI_DATATYPE_NULL || !call->datatypes ||
        mpi_Type_get_envelope(call->datatype, &integers, &addresses, &datatypes, &combiner) !=
            MPI_SUCCESS ||
        room <= datatypes || !fix_engage(&type_contents_roomy))
        return pass_on(call, next);

    call->max_datatypes = datatypes;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS)
        for (int i = datatypes; i < room; i++)
            mpi_type_store(call->datatypes, (size_t)i, MPI_DATATYPE_NULL);
    return error;
}

const struct fix type_contents_roomy = {
    .id = "type-contents-roomy",
    .summary = "MPI_Type_get_contents crashes when its array of datatypes has room to spare",
    .details = "The library is told of just the room that the type's envelope asks for. The "
               "spare entries become MPI_DATATYPE_NULL, which the Fortran binding can convert.",
    .calls = "MPI_Type_get_contents",
    .upstream = "https://github.com/open-mpi/ompi/commit/a452cc1869",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(1, 0, 0)}),
    .hooks = HOOKS(ON(Type_get_contents, ask_for_no_more)),
};
