/* MPICH's ch4 sends a long contiguous message through its shared memory in fragments of one size,
 * and yaksa unpacks only whole elements. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

#define RANGES_OF_SPLIT_ELEMENTS \
    RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 1, 0)}, RANGE_MVAPICH)

/* If a fragment may end inside an element of these items, replace their type by one that names the
 * same places as bytes. That one lasts as long as the program's. */
void fragments_receive_as_bytes(mpi_count count, mpi_type *type, const struct fix *fix);

/* For before_stop. */
void fragments_stop(void);
