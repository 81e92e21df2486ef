/* Arrays of counts and displacements that a fix makes, as wide as the call that takes them. MPICH
 * and Open MPI both read them before a non-blocking or persistent call returns. */
#pragma once

#include "shim/mpi/buffer.h"

/* `room` holds an mpi_count for each entry, whatever the width. */
static inline union mpi_counts counts_in(const mpi_count *room)
{
    return (union mpi_counts){.wide = room};
}

static inline void counts_set(mpi_count *room, bool large, size_t index, mpi_count value)
{
    if (large)
        room[index] = value;
    else
        ((int *)room)[index] = (int)value;
}
