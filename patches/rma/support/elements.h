/* An accumulate's buffer in Open MPI, as a count of its predefined type. */
#pragma once

#include "shim/libraries/abi/open_mpi_type.h"

struct elements {
    mpi_count count; /* 0 if the buffer has gaps, or cannot be so described */
    mpi_type type;
};

/* For after_start. It includes op_layout_check. */
const char *elements_prepare(void);

/* The predefined type that all of a type is built from, or NULL. */
extern HIDDEN mpi_type (*element_of)(mpi_type type);

/* They begin at the type's true lower bound. This calls no MPI function. */
struct elements elements_of(mpi_count count, mpi_type type);
