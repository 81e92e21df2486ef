/* MPICH's list of a datatype's blocks, which yaksa can make shorter than it has counted. */
#pragma once

#include "calls/mpi.h"

/* How many of the `claimed` blocks of one item are really listed. False without memory. */
bool block_list_length(mpi_type type, mpi_count claimed, mpi_count *listed);
