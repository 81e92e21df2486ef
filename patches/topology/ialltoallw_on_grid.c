#include "patches/support/open_mpi_objects.h"
#include "patches/support/request_types.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix ialltoallw_on_grid;

static int pad_the_arrays(struct collective_call *call, const struct step *next)
{
    if (LIKELY(comm_topology(call->comm) == MPI_UNDEFINED))
        return pass_on(call, next);
    const struct degrees degrees = comm_degrees(call->comm);
    const int ranks = comm_size(call->comm);
    const int most = degrees.in > degrees.out ? degrees.in : degrees.out;
    const bool holds_too_few = degrees.in < ranks || degrees.out < ranks;
    if (!(most > ranks || (holds_too_few && has_derived_types(call))) ||
        !fix_engage(&ialltoallw_on_grid))
        return pass_on(call, next);
    return pass_on_with_lasting_types(call, next, most);
}

const struct fix ialltoallw_on_grid = {
    .id = "ialltoallw-on-grid",
    .summary = "MPI_Ialltoallw crashes on a communicator that has a topology",
    .cause = "Open MPI holds as many of the call's datatypes as the rank has neighbours, and not "
             "one for each rank. So it reads past the arrays, or uses a datatype that the program "
             "has freed.",
    .repair = "The library gets longer copies of the arrays. They and their datatypes are kept "
              "until the request ends.",
    .calls = "MPI_Ialltoallw MPIX_Alltoallw_init",
    .upstream = "https://github.com/open-mpi/ompi/issues/10515",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 2), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FORMS(Alltoallw, NONBLOCKING | PERSISTENT, pad_the_arrays)),
};
