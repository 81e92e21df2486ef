/* MPICH's ch4 sends a long contiguous message through its shared memory in fragments of one size,
 * and yaksa unpacks only whole elements. */
#pragma once

#include "calls/mpi.h"

#define RANGES_OF_SPLIT_ELEMENTS \
    RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 1, 0)}, RANGE_MVAPICH)

/* Whether a fragment may end inside an element, if a packed message is received into these items.
 */
bool fragments_may_split(mpi_count count, mpi_type type);
