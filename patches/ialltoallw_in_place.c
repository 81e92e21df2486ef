/* MPICH's in-place schedule for MPI_Ialltoallw measures the block from each higher rank with the
 * size of this rank's own datatype. Its other in-place schedule exchanges the same messages, and
 * hands a call that is not in place back to the usual choice. */
#include "patches/collective/mpich_parameter.h"
#include "shim/fix.h"

static void choose_the_other_schedule(void)
{
    const bool is_old = library_of(API_MPI)->version < VERSION(4, 0, 0);
    library_parameter("MPIR_CVAR_IALLTOALLW_INTRA_ALGORITHM",
                      is_old ? "gentran_inplace" : "tsp_inplace");
}

static const char *prepare(const struct library *library)
{
    if (!library_is(library, LIBRARY_MPICH) || !library_is_known(library) ||
        library->version < VERSION(3, 4, 0))
        return "it needs a schedule that MPICH has from 3.4 on";
    if (mpich_parameter_is_set("IALLTOALLW_INTRA_ALGORITHM") ||
        mpich_parameter_is_set("COLLECTIVE_FALLBACK"))
        return "the environment chooses the algorithm, or what follows where it does not apply";
    return NULL;
}

const struct fix ialltoallw_in_place = {
    .id = "ialltoallw-in-place",
    .summary = "MPI_Ialltoallw with MPI_IN_PLACE fails where the datatypes differ in size",
    .details = "MPICH is started with MPIR_CVAR_IALLTOALLW_INTRA_ALGORITHM set to its other "
               "in-place schedule. No call is wrapped.",
    .calls = "MPI_Ialltoallw MPI_Alltoallw_init",
    .upstream = "https://github.com/pmodels/mpich/commit/bc0a4984f6",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0), .fixed_in = VERSION(4, 1, 1)}),
    .prepare = prepare,
    .before_start = choose_the_other_schedule,
};
