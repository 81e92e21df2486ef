/* Questions about the arguments of a reduction. */
#pragma once

#include "shim/mpi/buffer.h"

static inline bool is_commutative_users_op(mpi_op op)
{
    int commutes = 0;
    return op && op != MPI_OP_NULL && !mpi_is_built_in(op) &&
           mpi_Op_commutative(op, &commutes) == MPI_SUCCESS && commutes;
}

/* False for MPI_IN_PLACE, and for a null pointer that is not MPI_BOTTOM. */
static inline bool holds_data(const void *buffer, const struct reduce_call *call)
{
    struct buffer_span span;
    return buffer != MPI_IN_PLACE &&
           (buffer || (buffer_span(call->count, call->datatype, &span) && span.first != 0));
}
