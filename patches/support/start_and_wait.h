#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* Make a blocking collective in its non-blocking form. `field` is the call's request. Every rank
 * must do so, since the two forms do not match each other. */
static inline int start_and_wait(struct call *call, struct mpi_request_cell **field,
                                 const struct fix *fix)
{
    mpi_request request = NULL;
    *field = (struct mpi_request_cell *)&request;
    const int error =
        call_reissue(call, fix, call->symbol->function, NONBLOCKING, call->symbol->large);
    *field = NULL;
    return error == MPI_SUCCESS ? mpi_Wait(&request, MPI_STATUS_IGNORE) : error;
}
