/* Open MPI's coll/inter component routes the v collectives through each group's first rank, which
 * takes the other ranks' counts for counts of its own datatype. The non-blocking forms send
 * straight to each rank. */
#include "patches/collective/start_and_wait.h"
#include "shim/communicator.h"
#include "shim/type_contents.h"

extern const struct fix intercomm_v_counts;

/* No rank sees the others' types. Those that differ in size are derived on one side at least. */
static bool is_worth_telling(const struct collective_call *call)
{
    const bool gathers = call->symbol->function != CALL_Scatterv;
    if (call->root == MPI_PROC_NULL || (gathers && call->root == MPI_ROOT))
        return false;
    mpi_type type = gathers || call->root == MPI_ROOT ? call->sendtype : call->recvtype;
    return comm_rank(call->comm) < 2 && type != MPI_DATATYPE_NULL && !type_is_predefined(type);
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (!comm_is_inter(call->comm) || !fix_engage_as(&intercomm_v_counts, is_worth_telling(call)))
        return pass_on(call, next);
    return start_and_wait(&call->head, &call->request, &intercomm_v_counts);
}

const struct fix intercomm_v_counts = {
    .id = "intercomm-v-counts",
    .summary = "The v collectives on an intercommunicator fail where datatypes differ in size",
    .details = "Each call is made in its non-blocking form, and waited for.",
    .calls = "MPI_Scatterv MPI_Gatherv MPI_Allgatherv",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .hooks = HOOKS(ON_FORMS(Scatterv, BLOCKING, watch), ON_FORMS(Gatherv, BLOCKING, watch),
                   ON_FORMS(Allgatherv, BLOCKING, watch)),
};
