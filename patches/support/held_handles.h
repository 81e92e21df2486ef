/* References to Open MPI's datatypes and operations, held until a persistent request is freed. They
 * need op_layout_check. If there is no memory to note one, it is held for good. */
#pragma once

#include "calls/mpi.h"

/* Each returns whether it took a reference: a predefined or null handle needs none. */
bool hold_type(const struct mpi_request_cell *request, mpi_type type);
bool hold_for_reduction(const struct reduce_call *call);
