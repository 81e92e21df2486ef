#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix type_contents_roomy;

/* That binding converts as many entries as there is room for. */
static bool is_from_fortran(const struct type_contents_call *call)
{
    struct object caller;
    return object_at((uintptr_t)call->caller, &caller) &&
           strstr(object_file_name(&caller), "mpifh");
}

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
    if (error == MPI_SUCCESS && is_from_fortran(call))
        for (int i = datatypes; i < room; i++)
            mpi_type_store(call->datatypes, (size_t)i, MPI_DATATYPE_NULL);
    return error;
}

const struct fix type_contents_roomy = {
    .id = "type-contents-roomy",
    .summary = "MPI_Type_get_contents crashes if its array of datatypes is larger than needed",
    .cause = "Open MPI duplicates every entry of the array, even those that it has not filled in. "
             "Its Fortran binding then converts them all.",
    .repair = "The library is told only of the entries that the type needs. For the Fortran "
              "binding, the other entries become MPI_DATATYPE_NULL.",
    .calls = "MPI_Type_get_contents",
    .upstream = "https://github.com/open-mpi/ompi/commit/a452cc1869",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(1, 0, 0)}),
    .hooks = HOOKS(ON(Type_get_contents, ask_for_no_more)),
};
