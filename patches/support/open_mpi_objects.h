/* For a fix that reads Open MPI's datatypes or other objects. Its after_start is op_layout_check,
 * or begins with that. */
#pragma once

#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_op.h"

#define NEED_OPEN_MPI_OBJECTS NEED_OPEN_MPI, NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD
