#include "patches/collective/support/han.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

extern const struct fix han_mixed_types;

static bool has_one_layout(mpi_type sent, mpi_type received)
{
    return open_mpi_is_contiguous(2, sent) && open_mpi_is_contiguous(2, received) &&
           opal_type_of(sent)->true_lb == opal_type_of(received)->true_lb;
}

/* MPI_IN_PLACE would mean the same, but an allgather takes it only from all ranks at once. */
static int send_from_own_block(struct collective_call *call, const struct step *next,
                               mpi_count bytes)
{
    void *const own = displaced(call->recvbuf, comm_rank(call->comm) * call->recvcount *
                                                   extent_of(call->recvtype));
    void *const packed = scratch_take((size_t)bytes);
    if (!packed)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    int error = buffer_pack(packed, call->sendbuf, call->sendcount, call->sendtype, call->comm);
    if (error == MPI_SUCCESS)
        error = buffer_unpack(own, packed, call->recvcount, call->recvtype, call->comm);
    scratch_give_back(packed);
    if (error != MPI_SUCCESS)
        return error;
    call->sendbuf = own;
    call->sendcount = call->recvcount;
    call->sendtype = call->recvtype;
    return pass_on(call, next);
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (call->sendtype == call->recvtype || call->sendbuf == MPI_IN_PLACE ||
        call->recvbuf == MPI_IN_PLACE ||
        (call->symbol->function == CALL_Gather && !comm_is_root(call->comm, call->root)) ||
        call->root == MPI_ROOT || !open_mpi_is_committed(call->sendtype) ||
        !open_mpi_is_committed(call->recvtype) || has_one_layout(call->sendtype, call->recvtype) ||
        !han_may_serve(call->comm))
        return pass_on(call, next);
    const mpi_count bytes = block_bytes(call->sendcount, call->sendtype);
    return bytes > 0 && bytes == block_bytes(call->recvcount, call->recvtype) &&
                   fix_engage(&han_mixed_types)
               ? send_from_own_block(call, next, bytes)
               : pass_on(call, next);
}

static const char *begin_watching(void)
{
    const char *refusal = op_layout_check();
    if (!refusal && han_is_enabled())
        fix_arm(&han_mixed_types);
    return refusal;
}

const struct fix han_mixed_types = {
    .id = "han-mixed-types",
    .summary = "Across nodes, MPI_Gather and MPI_Allgather give wrong data if their two datatypes "
               "have different layouts",
    .cause = "Open MPI's coll/han component reads the root's send buffer with the receive type, "
             "and in MPI_Allgather a node's received blocks with the send type. It is the default "
             "from 5.0 on, if the nodes have equal numbers of ranks.",
    .repair = "The rank copies its block into its receive buffer, and sends it from there. The "
              "messages stay the same.",
    .limits = "The rank needs memory for one copy of its block. Open MPI 4.1 uses coll/han only on "
              "request; do not request it, because it has more faults there.",
    .calls = "MPI_Gather MPI_Allgather",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = begin_watching,
    .order = ORDER_LAST, /* gather-columns changes the send type */
    .late_hooks = HOOKS(ON_CALLS(Gather, BLOCKING, WITH_DERIVED_TYPE, watch),
                        ON_CALLS(Allgather, BLOCKING, WITH_DERIVED_TYPE, watch)),
};
