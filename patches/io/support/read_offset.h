/* Where a read by the shared pointer begins. Only the library knows, once it has moved the pointer.
 * It then reads through a table of functions, in which we listen. */
#pragma once

#include "calls/mpi.h"

/* `hear` runs at most once, just before the read, with the offset in etypes. The library may hold
 * a lock then, so it must not call MPI. ROMIO's contiguous independent reads are not heard. */
struct offset_listener {
    void (*hear)(struct offset_listener *listener, mpi_offset offset);
};

/* For this thread's next read. False if this file's tables cannot be reached. */
bool read_offset_listen(mpi_file file, struct offset_listener *listener);
void read_offset_stop(void);
