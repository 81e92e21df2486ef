#pragma once

#include "calls/mpi.h"

/* A committed type of MPI_BYTE that names a part of a buffer's data: `bytes` of it, after the first
 * `skipped`, which are less than one item. MPI_DATATYPE_NULL without memory. */
mpi_type byte_range_type(mpi_type type, mpi_count skipped, mpi_count bytes);
