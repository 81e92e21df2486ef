/* A reduction by a user's operation, made to begin at offset 0. The library gets a shifted datatype
 * and buffers, and an operation that shifts them back for the program's own. */
#pragma once

#include "calls/mpi.h"

/* The offset of the data's first byte; 0 too for a call that cannot be shifted. */
mpi_aint shift_of(const struct reduce_call *call);

/* Give `go_on` the shifted call, whose datatype and operation are freed when it returns. A form
 * that outlasts the call is for Open MPI alone, and needs op_layout_check. */
int shifted_reduce(const struct reduce_call *call, const struct step *next, mpi_aint shift,
                   reduce_hook *go_on);
