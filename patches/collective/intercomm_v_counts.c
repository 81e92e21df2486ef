#include "patches/support/start_and_wait.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/mpi/type_contents.h"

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
    if (!comm_is_inter(call->comm) ||
        !fix_engage_on(&intercomm_v_counts, call->comm, is_worth_telling(call)))
        return pass_on(call, next);
    return start_and_wait(&call->head, &call->request, &intercomm_v_counts);
}

const struct fix intercomm_v_counts = {
    .id = "intercomm-v-counts",
    .summary = "MPI_Gatherv, MPI_Scatterv and MPI_Allgatherv fail on an intercommunicator if the "
               "datatypes differ in size",
    .cause = "Open MPI's coll/inter component sends the data through the first rank of each "
             "group. That rank applies the other ranks' counts to its own datatype.",
    .repair = "Each call is made in its non-blocking form, which sends straight to each rank, and "
              "is then waited for.",
    .calls = "MPI_Scatterv MPI_Gatherv MPI_Allgatherv",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_CALLS(Scatterv, BLOCKING, WITH_CREATED_COMM, watch),
                   ON_CALLS(Gatherv, BLOCKING, WITH_CREATED_COMM, watch),
                   ON_CALLS(Allgatherv, BLOCKING, WITH_CREATED_COMM, watch)),
};
