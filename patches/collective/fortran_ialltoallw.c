#include "patches/support/open_mpi_objects.h"
#include "patches/support/request_types.h"
#include "shim/catalogue/fix.h"

extern const struct fix fortran_ialltoallw;

static bool is_in_binding(const void *caller)
{
    static const char name[] = "libmpi_mpifh";
    static PER_THREAD const void *last_caller;
    static PER_THREAD bool last_answer;
    struct object object;
    if (caller != last_caller)
        last_answer = object_at((uintptr_t)caller, &object) &&
                      strncmp(object_file_name(&object), name, strlen(name)) == 0;
    last_caller = caller;
    return last_answer;
}

static int keep_the_arrays(struct collective_call *call, const struct step *next)
{
    if (!is_in_binding(call->caller) || !has_derived_types(call) ||
        !fix_engage(&fortran_ialltoallw))
        return pass_on(call, next);
    return pass_on_with_lasting_types(call, next, 0);
}

const struct fix fortran_ialltoallw = {
    .id = "fortran-ialltoallw",
    .summary = "MPI_Ialltoallw with derived datatypes crashes when it is called from Fortran",
    .cause = "Open MPI's Fortran binding frees its arrays of datatypes when the call returns. The "
             "library reads them again when the request ends.",
    .repair = "The library gets copies of the arrays, which are kept until the request ends.",
    .calls = "MPI_Ialltoallw MPIX_Alltoallw_init",
    .upstream = "https://github.com/open-mpi/ompi/issues/10740",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 2), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_FORMS(Alltoallw, NONBLOCKING | PERSISTENT, keep_the_arrays)),
};
