/* The call that made a request. */
#pragma once

#include "checks/actions/action.h"

/* False if that is not known. It calls no MPI, and is for any thread. */
bool origin_of(mpi_request request, struct action *action);

/* Whether it is MPI_REQUEST_NULL, or the one handle that a library gives to all the operations that
 * it has completed at once. */
bool request_is_void(mpi_request request);
