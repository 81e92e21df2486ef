#pragma once

#include "calls/mpi.h"

/* A copy of an array of datatypes that lasts for good, or NULL without memory. Open MPI reads the
 * array of a non-blocking all-to-all again when the call completes, which we do not see. Equal
 * arrays share one copy. */
const struct mpi_type_cell *types_keep(const struct mpi_type_cell *types, size_t count);
