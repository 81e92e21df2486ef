/* Open MPI's MCA parameters. MPI_T would load every component to answer. */
#pragma once

#include "shim/libraries/library.h"

/* The variable behind a parameter of a loaded component, or NULL. */
const void *open_mpi_parameter(const char *name);
