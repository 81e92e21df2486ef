#include "patches/rma/support/plain_op.h"

#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/libraries/abi/open_mpi_window.h"

/* In a release with fewer columns, the rest are the modules that the kernels get. */
enum { MOST_COLUMNS = 48 };

mpi_op plain_op_copy(union plain_op *copy, mpi_op op, op_kernel *kernel)
{
    struct op_object *const object = memcpy(copy, op, sizeof *copy);
    object->kind = 0;
    for (size_t i = 0; kernel && i < MOST_COLUMNS; i++)
        object->kernels[i] = kernel;
    return (mpi_op)object;
}

int plain_op_pass_on(struct call *call, const struct step *next, mpi_op *op, mpi_win window,
                     const struct fix *fix)
{
    union plain_op copy;
    if (window_is_renamed(window) && open_mpi_parameter("osc_portals4_no_locks"))
        fix_give_up(fix, "the window is renamed, and may be osc/portals4's");
    else if (window_may_be_of(window, "rdma") && fix_engage(fix))
        *op = plain_op_copy(&copy, *op, NULL);
    return pass_on(call, next);
}
