#include "patches/rma/support/emulated_rdma.h"
#include "patches/support/nodes.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/mpi/communicator.h"

extern const struct fix win_no_component;

#define REMEDY "Set OMPI_MCA_osc=^ucx for every rank, and do not ask for MPI_THREAD_MULTIPLE"

enum { NO_COMPONENT = -8, UNREACHABLE = -12 };

static bool finds_none(const struct window_step_call *call, int error)
{
    return (error == NO_COMPONENT || error == UNREACHABLE) && comm_size(call->comm) > 1 &&
           (int)call->flavor != MPI_WIN_FLAVOR_SHARED;
}

/* A rank finds that no component will do without a word to the others, so it can try again. */
static int try_again(struct window_step_call *call, const struct step *next)
{
    int error = pass_on(call, next);
    if (!finds_none(call, error))
        return error;
    const char *refusal = NULL;
    if (error == UNREACHABLE || open_mpi_may_span_nodes(call->comm))
        refusal = "the window spans nodes. " REMEDY;
    else if (fix_is_active(&win_no_component) && !(refusal = emulated_rdma_offer()) &&
             (error = pass_on(call, next)) == NO_COMPONENT)
        refusal = "the ranks do not reach each other through btl/vader. " REMEDY;
    if (refusal)
        fix_give_up(&win_no_component, refusal);
    else
        fix_engage(&win_no_component);
    return error;
}

static int warn(struct window_step_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (finds_none(call, error))
        fix_tell_refusal(&win_no_component);
    return error;
}

const struct fix win_no_component = {
    .id = "win-no-component",
    .summary = "Making a window raises MPI_ERR_WIN where the ranks have neither an RDMA network "
               "nor single-copy shared memory",
    .cause = "Then only Open MPI's osc/pt2pt component can serve the window. Debian's settings "
             "exclude it, and it refuses MPI_THREAD_MULTIPLE.",
    .repair = "If no component takes a window within one node, osc/rdma is offered the puts and "
              "gets that the shared memory transport imitates by messages. Point-to-point messages "
              "stay as they are.",
    .limits = "A window across nodes only warns. It needs osc/pt2pt, which has faults of its own, "
              "so that choice is left to the site. " REMEDY ".",
    .calls = "MPI_Win_create MPI_Win_create_dynamic MPI_Win_allocate",
    .harm = HARM_ERROR,
    .scope = SCOPE_JOB,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0), .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(4, 1, 0),
                    .before = VERSION(4, 2, 0),
                    .otherwise = "this fix works only with Open MPI 4.1. " REMEDY},
                   NEED_RELEASE_BUILD, NEED_INNER_CALL("ompi_osc_base_select")),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_FORMS(ompi_osc_base_select, BLOCKING | INNER_CALLS, try_again)),
    .warning_hooks = HOOKS(ON_FORMS(ompi_osc_base_select, BLOCKING | INNER_CALLS, warn)),
};
