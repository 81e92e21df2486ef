/* One of Open MPI's predefined operations, without its network atomic. osc/rdma serves it as it
 * serves floating-point numbers: under the target's lock, or by a loop of swaps. The copy keeps the
 * kernels, and the index by which a peer finds its own operation. */
#pragma once

#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"

union plain_op {
    struct op_object object;
    char room[2048]; /* PREDEFINED_OP_PAD */
};

/* For after_start. */
const char *plain_op_copy(union plain_op *copy, mpi_op op);

/* If the window may be osc/rdma's, put the copy in the place of a call's operation. A long call
 * takes the same path with either. */
void plain_op_use(union plain_op *copy, mpi_op *op, mpi_win window, const struct fix *fix);
