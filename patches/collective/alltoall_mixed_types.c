#include "patches/support/open_mpi_objects.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

extern const struct fix alltoall_mixed_types;

static bool has_one_layout(const struct algorithm_call *call, mpi_count ranks)
{
    return open_mpi_is_contiguous(ranks * call->sendcount, call->sendtype) &&
           open_mpi_is_contiguous(ranks * call->recvcount, call->recvtype) &&
           opal_type_of(call->sendtype)->true_lb == opal_type_of(call->recvtype)->true_lb;
}

/* The library raises the error that we return. */
static int exchange_bytes(struct algorithm_call *call, const struct step *next)
{
    const mpi_count ranks = comm_size(call->comm);
    if (call->sendtype == call->recvtype)
        return pass_on(call, next);
    call->sendcount = (int)call->sendcount;
    call->recvcount = (int)call->recvcount;
    if (call->sendbuf == MPI_IN_PLACE || has_one_layout(call, ranks))
        return pass_on(call, next);
    const mpi_count block = block_bytes(call->sendcount, call->sendtype);
    if (!fits_int(ranks * block)) {
        fix_give_up(&alltoall_mixed_types, "the rank sends more than 2 GiB");
        return pass_on(call, next);
    }
    if (block == 0 || block != block_bytes(call->recvcount, call->recvtype) ||
        !fix_engage(&alltoall_mixed_types))
        return pass_on(call, next);

    char *const sent = scratch_take(2 * (size_t)(ranks * block));
    if (!sent)
        return MPI_ERR_NO_MEM;
    struct algorithm_call bytes = *call;
    bytes.sendbuf = sent;
    bytes.recvbuf = sent + ranks * block;
    bytes.sendcount = bytes.recvcount = block;
    bytes.sendtype = bytes.recvtype = MPI_BYTE;
    int error =
        buffer_pack(sent, call->sendbuf, ranks * call->sendcount, call->sendtype, call->comm);
    if (error == MPI_SUCCESS)
        error = pass_on(&bytes, next);
    if (error == MPI_SUCCESS)
        error = buffer_unpack(call->recvbuf, bytes.recvbuf, ranks * call->recvcount, call->recvtype,
                              call->comm);
    scratch_give_back(sent);
    return error;
}

const struct fix alltoall_mixed_types = {
    .id = "alltoall-mixed-types",
    .summary = "MPI_Alltoall delivers wrong data if its two datatypes have different layouts",
    .cause = "Open MPI's Bruck algorithm uses the send type for the receive buffer too. It is the "
             "default for small blocks from 16 ranks on, and from 13 ranks before 4.1.",
    .repair = "That algorithm gets packed bytes, and the result is unpacked. The messages stay "
              "the same. Other algorithms are not touched.",
    .limits = "The rank needs memory for a copy of both buffers. A rank that sends more than 2 GiB "
              "only warns.",
    .calls = "MPI_Alltoall",
    .upstream = "https://github.com/open-mpi/ompi/issues/10488",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .fixed_in = VERSION(5, 0, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .hooks = HOOKS(
        ON_FORMS(ompi_coll_base_alltoall_intra_bruck, BLOCKING | INNER_CALLS, exchange_bytes)),
};
