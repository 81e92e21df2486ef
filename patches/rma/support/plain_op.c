#include "patches/rma/support/plain_op.h"

#include "shim/libraries/abi/open_mpi_parameter.h"
#include "shim/libraries/abi/open_mpi_window.h"

/* It would not know the copy. */
static bool has_portals;

const char *plain_op_copy(union plain_op *copy, mpi_op op)
{
    const size_t size = variable_size(op);
    if (op_layout_check() || size < sizeof copy->object || size > sizeof *copy)
        return "its objects have a layout that mpimend does not know";
    memcpy(copy, op, size);
    copy->object.kind = 0;
    has_portals = open_mpi_parameter("osc_portals4_no_locks");
    return NULL;
}

void plain_op_use(union plain_op *copy, mpi_op *op, mpi_win window, const struct fix *fix)
{
    if (has_portals && window_is_renamed(window))
        fix_give_up(fix, "the window is renamed, and may be osc/portals4's");
    else if (window_may_be_of(window, "rdma") && fix_engage(fix))
        *op = (mpi_op)copy;
}
