/* The _c forms on an MPI-3 library. We export them, so programs that probe for them call them. */
#pragma once

#include "calls/mpi.h"

static inline bool narrow_fits(mpi_count count)
{
    return count == (int)count;
}

/* The error for a count that does not fit. */
int narrow_refuse(const struct symbol *symbol);

/* Pass a call on with its arrays of counts copied to ints. */
collective_hook narrow_collective_arrays;
reduce_hook narrow_reduce_arrays;
