/* A collective that works on memory of ours in the place of one of the program's buffers. The data
 * is moved before each start, or when the call or its request completes. This needs world_exists.
 */
#pragma once

#include "calls/mpi.h"

enum stage_move { PACK_FIRST, UNPACK_LAST, COPY_LAST };

struct stage {
    enum stage_move move;
    void *memory; /* from malloc */
    void *staged; /* packed bytes; for COPY_LAST, a buffer like the program's */
    void *buffer;
    mpi_count count;
    mpi_type type;
};

/* Before the call, whose form is `form`. If it fails, the memory has been freed and the error
 * raised on `comm`. */
int stage_begin(struct stage *stage, enum form form, mpi_comm comm);

/* After the call, which has returned `error`. It takes the stage over. */
int stage_end(struct stage *stage, enum form form, mpi_comm comm,
              const struct mpi_request_cell *request, int error);
