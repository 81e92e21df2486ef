/* One of Open MPI's predefined operations, without its network atomic. osc/rdma serves it as it
 * serves floating-point numbers: under the target's lock, or by a loop of swaps. The copy keeps the
 * kernels, and the index by which a peer finds its own operation. Every component has done with it
 * when the call returns. This needs op_layout_check. */
#pragma once

#include "calls/mpi.h"
#include "patches/support/open_mpi_objects.h"

union plain_op {
    struct op_object object;
    char room[2048]; /* PREDEFINED_OP_PAD */
};

/* With a `kernel`, that serves every datatype. The library knows MPI_REPLACE by its address, so a
 * copy of it needs one. */
mpi_op plain_op_copy(union plain_op *copy, mpi_op op, op_kernel *kernel);

/* Pass a call on, with a copy for its field `op` if the window may be osc/rdma's. A long call takes
 * the same path with either. */
int plain_op_pass_on(struct call *call, const struct step *next, mpi_op *op, mpi_win window,
                     const struct fix *fix);
