#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix win_no_component;

enum { NO_COMPONENT = -8, UNREACHABLE = -12 };

static int watch(struct window_step_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if ((error == NO_COMPONENT || error == UNREACHABLE) && comm_size(call->comm) > 1)
        fix_engage(&win_no_component);
    return error;
}

const struct fix win_no_component = {
    .id = "win-no-component",
    .summary = "Making a window raises MPI_ERR_WIN where the ranks have neither an RDMA network "
               "nor single-copy shared memory",
    .cause = "Then only Open MPI's osc/pt2pt component can serve the window. Debian's settings "
             "exclude it, and it refuses MPI_THREAD_MULTIPLE.",
    .repair = "None. The choice of components is the site's, and they are loaded at the start. Set "
              "OMPI_MCA_osc=^ucx for every rank, and do not ask for MPI_THREAD_MULTIPLE.",
    .calls = "MPI_Win_create MPI_Win_create_dynamic MPI_Win_allocate",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0), .fixed_in = VERSION(5, 0, 0)}),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FORMS(ompi_osc_base_select, BLOCKING | INNER_CALLS, watch)),
};
