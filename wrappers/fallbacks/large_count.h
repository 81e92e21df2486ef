/* The _c forms on an MPI-3 library. We export them, so programs that probe for them call them. */
#pragma once

#include "calls/mpi.h"

/* The error for a count that does not fit. */
int large_count_refuse(const struct symbol *symbol);

/* Pass a call on with its arrays of counts copied to ints. */
collective_hook large_count_collective_arrays;
reduce_hook large_count_reduce_arrays;
type_make_hook large_count_type_make_arrays;
