#include "patches/point_to_point/support/fragments.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/buffer.h"

extern const struct fix sendrecv_replace_split;

/* A message may end inside an item. The rest of that item is put back from what was sent. */
static int unpack_arrived(const struct point_to_point_call *call, const char *sent, char *arrived,
                          const mpi_status *status)
{
    const mpi_count size = block_bytes(1, call->recvtype);
    mpi_count bytes;
    const int error = mpi_Get_elements_x(status, MPI_PACKED, &bytes);
    if (error != MPI_SUCCESS || size == 0)
        return error;
    const mpi_count items = (bytes + size - 1) / size;
    memcpy(arrived + bytes, sent + bytes, (size_t)(items * size - bytes));
    return buffer_unpack(call->recvbuf, arrived, items, call->recvtype, call->comm);
}

/* `sent` has room for two packed copies. */
static int exchange_packed(const struct point_to_point_call *call, char *sent, mpi_count bytes)
{
    mpi_status own;
    struct point_to_point_call exchange = *call;
    exchange.sendbuf = sent;
    exchange.recvbuf = sent + bytes;
    exchange.sendcount = exchange.recvcount = bytes;
    exchange.sendtype = exchange.recvtype = MPI_PACKED;
    exchange.status = call->status == MPI_STATUS_IGNORE ? &own : call->status;
    const mpi_status *status = exchange.status;

    int error = buffer_pack(sent, call->recvbuf, call->recvcount, call->recvtype, call->comm);
    if (error == MPI_SUCCESS)
        error = reissue(&exchange, &sendrecv_replace_split, CALL_Sendrecv, BLOCKING, true);
    return error == MPI_SUCCESS ? unpack_arrived(call, sent, sent + bytes, status) : error;
}

/* Another thread may free the datatype or the communicator while the call waits. A receive that is
 * never started holds both until the data is unpacked. */
static int exchange_with_handles_held(const struct point_to_point_call *call, char *sent,
                                      mpi_count bytes)
{
    mpi_request holder;
    int error =
        mpi_Recv_init(NULL, 0, call->recvtype, call->source, call->recvtag, call->comm, &holder);
    if (error != MPI_SUCCESS)
        return error;
    error = exchange_packed(call, sent, bytes);
    mpi_Request_free(&holder);
    return error;
}

static bool lacks_buffer(const struct point_to_point_call *call)
{
    struct buffer_span span;
    return !call->recvbuf && buffer_span(1, call->recvtype, &span) && span.first == 0;
}

static int watch(struct point_to_point_call *call, const struct step *next)
{
    if (call->source == MPI_PROC_NULL || call->comm == MPI_COMM_NULL ||
        !fragments_may_split(call->recvcount, call->recvtype) || lacks_buffer(call) ||
        !fix_engage(&sendrecv_replace_split))
        return pass_on(call, next);
    const mpi_count bytes = block_bytes(call->recvcount, call->recvtype);
    char *const packed = scratch_take(2 * (size_t)bytes);
    if (!packed) {
        fix_give_up(&sendrecv_replace_split, "there is no memory for a packed copy");
        return pass_on(call, next);
    }
    const int error = exchange_with_handles_held(call, packed, bytes);
    scratch_give_back(packed);
    return error;
}

const struct fix sendrecv_replace_split = {
    .id = "sendrecv-replace-split",
    .summary = "A long MPI_Sendrecv_replace of structs or pairs fails with an invalid datatype",
    .cause = "MPICH sends a packed copy, which its shared memory cuts into fragments at any byte. "
             "The receiver can unpack only whole elements.",
    .repair = "The message is received packed too, and then unpacked in one piece.",
    .limits = "The rank needs memory for two copies of its data, where the library takes one. For "
              "other calls, see shm-split-element.",
    .calls = "MPI_Sendrecv_replace",
    .harm = HARM_ERROR,
    .scope = SCOPE_RANK,
    .affects = RANGES_OF_SPLIT_ELEMENTS,
    .needs = NEEDS(NEED_MPICH_4),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Sendrecv_replace, BLOCKING, watch)),
};
