/* MPICH's control variables. */
#pragma once

#include "shim/base.h"

/* Whether the environment sets one whose name holds `part`, under any of MPICH's prefixes. */
bool mpich_parameter_is_set(const char *part);

/* Write an int variable of the running library through MPI_T, and get the value that it had. */
bool mpich_parameter_swap(const char *name, int *value);
