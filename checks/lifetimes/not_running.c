/* Calls before MPI has started, and after it has stopped. */
#include "checks/actions/action.h"
#include "checks/findings/finding.h"
#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"

const struct rule mpi_not_running = {"mpi-not-running",
                                     "a call before MPI_Init or after MPI_Finalize"};

/* A profiler may use MPI inside the start, before we have seen that return. */
static int report(struct call *call, const struct step *next)
{
    int is_finalized = 0;
    mpi_Finalized(&is_finalized);
    if (lifecycle_may_start_unseen(API_MPI))
        FINDING(&mpi_not_running, .call = call->symbol->name, .argument = "MPI",
                .value = is_finalized ? "finalized" : "not initialized",
                .expected = "the call between MPI_Init and MPI_Finalize, or in a session");
    return pass_on(call, next);
}

static int report_finalize(struct start_call *call, const struct step *next)
{
    return report(&call->head, next);
}

const struct check not_running_check = {
    .api = API_MPI,
    .stopped_hooks = HOOKS(ON_COMMON_FAMILIES(BLOCKING, report), ON_OTHER_WAITS(report),
                           ON_REQUEST_MAKERS(report), ON_HEAD(request, ANY_FORM, report),
                           ON_HEAD(type_make, ANY_FORM, report),
                           ON_HEAD(type_commit, ANY_FORM, report), ON_HEAD(pack, ANY_FORM, report),
                           ON_HEAD(operation, ANY_FORM, report), ON(Finalize, report_finalize)),
};
