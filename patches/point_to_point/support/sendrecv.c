#include "patches/point_to_point/support/sendrecv.h"

#include "shim/mpi/object_table.h"

struct message {
    struct record record;
    void *packed;
};

bool sendrecv_is_exchange(const struct point_to_point_call *call)
{
    const struct outgoing out = sendrecv_outgoing(call);
    return call->source != MPI_PROC_NULL && call->dest != MPI_PROC_NULL &&
           call->comm != MPI_COMM_NULL && out.count >= 0 && call->recvcount >= 0 &&
           out.type != MPI_DATATYPE_NULL && call->recvtype != MPI_DATATYPE_NULL;
}

static void free_message(struct record *record)
{
    free(((struct message *)record)->packed);
}

/* MPICH holds the receive type until the whole exchange is over. So the message belongs to a copy
 * of that type, and no wait call has to be watched. */
int sendrecv_packed(struct point_to_point_call *call, const struct fix *issuer)
{
    static const struct record_type messages = {KIND_DATATYPE, sizeof(struct message),
                                                .free = free_message};
    struct point_to_point_call exchange = *call;
    struct message message = {0};
    mpi_type owner;
    int error = sendrecv_pack(call, &message.packed, &exchange.sendcount);
    if (error != MPI_SUCCESS ||
        (error = mpi_Type_contiguous(1, call->recvtype, &owner)) != MPI_SUCCESS) {
        free(message.packed);
        return error;
    }
    mpi_Type_commit(&owner);
    exchange.sendbuf = message.packed;
    exchange.sendtype = MPI_PACKED;
    exchange.recvtype = owner;
    if (record_add(&messages, owner, &message.record)) {
        error = reissue(&exchange, issuer, CALL_Sendrecv, NONBLOCKING, true);
    } else {
        free(message.packed);
        error = comm_raise(call->comm, MPI_ERR_NO_MEM);
    }
    mpi_Type_free(&owner);
    return error;
}
