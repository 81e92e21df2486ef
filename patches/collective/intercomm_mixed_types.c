#include "patches/persistent/support/substitute.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/mpi/type_contents.h"

extern const struct fix intercomm_mixed_types;

/* Below this many bytes, no rank counts as many items, and all choose the same algorithm. */
enum { LINEAR_FROM = 2048 };

/* The root's neighbours only take a tag, in either call. */
static int watch(struct collective_call *call, const struct step *next)
{
    if (call->root == MPI_PROC_NULL || !comm_is_inter(call->comm))
        return pass_on(call, next);
    const bool is_root = call->root == MPI_ROOT;
    const bool sends = is_root == (call->symbol->function == CALL_Scatter);
    mpi_type type = sends ? call->sendtype : call->recvtype;
    const mpi_count block = block_bytes(sends ? call->sendcount : call->recvcount, type);
    const int members = is_root ? comm_peers(call->comm) : comm_size(call->comm);
    if (members < 2 || block < (LINEAR_FROM + members - 1) / members ||
        !fix_engage_on(&intercomm_mixed_types, call->comm,
                       (is_root || comm_rank(call->comm) == 0) && !type_is_predefined(type)))
        return pass_on(call, next);
    return substitute_v_form(call, &intercomm_mixed_types);
}

const struct fix intercomm_mixed_types = {
    .id = "intercomm-mixed-types",
    .summary = "MPI_Gather and MPI_Scatter hang or fail on an intercommunicator if the datatypes "
               "differ in size",
    .cause = "MPICH chooses the algorithm by a rank's count of items, where it means bytes. So the "
             "ranks can choose different ones.",
    .repair = "From 2 KiB in total, the call is replaced by its v form. That sends straight to "
              "each rank, as MPICH means to do at that size.",
    .limits = "A rank cannot see the others' datatypes. So the warning also comes if all ranks "
              "use the same derived datatype, which is harmless.",
    .calls = "MPI_Gather MPI_Scatter",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 4, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH_4),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_CALLS(Gather, ANY_FORM, WITH_CREATED_COMM, watch),
                   ON_CALLS(Scatter, ANY_FORM, WITH_CREATED_COMM, watch)),
};
