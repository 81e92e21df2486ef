/* Arrays of counts and displacements that a fix makes, as wide as the call that takes them. MPICH
 * and Open MPI both read them before a non-blocking or persistent call returns. */
#pragma once

#include "calls/mpi.h"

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

/* The bytes in one block, or 0 if the library must judge its count or type. */
static inline mpi_count block_bytes(mpi_count count, mpi_type type)
{
    mpi_count size, bytes;
    if (count <= 0 || type == MPI_DATATYPE_NULL || mpi_Type_size_x(type, &size) != MPI_SUCCESS)
        return 0;
    return __builtin_mul_overflow(count, size, &bytes) ? 0 : bytes;
}

static inline mpi_count extent_of(mpi_type type)
{
    mpi_count lb, extent = 0;
    mpi_Type_get_extent_x(type, &lb, &extent);
    return extent;
}

/* Buffers may be MPI_BOTTOM, to which C does not let us add. */
static inline void *displaced(const void *buffer, mpi_count bytes)
{
    return (void *)((uintptr_t)buffer + (uintptr_t)bytes);
}
