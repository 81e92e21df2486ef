/* When MPICH's ch4 device reduces within each node first, and then among the nodes to rank 0. */
#pragma once

#include "shim/mpi/buffer.h"

/* Up to this size it takes other steps, unless it is tuned. */
enum { MOST_BYTES_IN_ONE_STAGE = 2048 };

static inline bool may_take_two_stages(const struct reduce_call *call)
{
    int commutes = 0;
    return block_bytes(call->count, call->datatype) > MOST_BYTES_IN_ONE_STAGE &&
           call->op != MPI_OP_NULL && mpi_Op_commutative(call->op, &commutes) == MPI_SUCCESS &&
           commutes;
}
