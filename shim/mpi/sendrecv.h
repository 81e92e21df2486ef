/* The data that MPI_Sendrecv or MPI_Sendrecv_replace sends. */
#pragma once

#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

struct outgoing {
    const void *address;
    mpi_count count;
    mpi_type type;
};

static inline struct outgoing sendrecv_outgoing(const struct point_to_point_call *call)
{
    if (call->symbol->function == CALL_Sendrecv)
        return (struct outgoing){call->sendbuf, call->sendcount, call->sendtype};
    return (struct outgoing){call->recvbuf, call->recvcount, call->recvtype};
}

/* A packed copy, which is to be freed after an error too. Any error has been raised. */
static inline int sendrecv_pack(const struct point_to_point_call *call, void **packed,
                                mpi_count *size)
{
    const struct outgoing out = sendrecv_outgoing(call);
    *size = block_bytes(out.count, out.type);
    *packed = malloc((size_t)*size + 1);
    if (out.count < 0 || out.type == MPI_DATATYPE_NULL)
        return comm_raise(call->comm, out.count < 0 ? MPI_ERR_COUNT : MPI_ERR_TYPE);
    return *packed ? buffer_pack(*packed, out.address, out.count, out.type, call->comm)
                   : comm_raise(call->comm, MPI_ERR_NO_MEM);
}
