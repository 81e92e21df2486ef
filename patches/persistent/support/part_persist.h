/* For the fixes that reach into the requests of Open MPI's part/persist component. */
#pragma once

#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_pml.h"

// clang-format off
#define NEED_PART_PERSIST {.library = LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0), .before = VERSION(5, 1, 0), \
    .otherwise = "this fix works only with Open MPI 5.0"}
// clang-format on
