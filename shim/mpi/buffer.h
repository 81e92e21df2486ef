/* Typed buffers: where their data lies, and copies of them. */
#pragma once

#include "calls/mpi.h"
#include "shim/support/scratch.h"

struct buffer_span {
    mpi_count first; /* the lowest byte of data, from the buffer's address */
    size_t length;   /* up to the highest */
    size_t data;     /* how many of those bytes are data */
};

/* False if the type is invalid, or the span overflows. */
bool buffer_span(mpi_count count, mpi_type type, struct buffer_span *span);

/* A committed type that finds the same data from an address `shift` bytes further on. */
int buffer_shift_type(mpi_type type, mpi_aint shift, mpi_type *shifted);

/* Buffers may be MPI_BOTTOM, to which C does not let us add. */
static inline void *displaced(const void *buffer, mpi_count bytes)
{
    return (void *)((uintptr_t)buffer + (uintptr_t)bytes);
}

/* The bytes in one block, or 0 if the library must judge its count or type. */
static inline mpi_count block_bytes(mpi_count count, mpi_type type)
{
    mpi_count size, bytes;
    if (count <= 0 || type == MPI_DATATYPE_NULL || mpi_Type_size_x(type, &size) != MPI_SUCCESS)
        return 0;
    return __builtin_mul_overflow(count, size, &bytes) ? 0 : bytes;
}

mpi_count extent_of(mpi_type type);

/* In what follows the library moves the bytes, since they may lie in a GPU's memory. Gaps are left
 * alone. No message is sent on `comm`. An error that is returned has been raised on it. */

/* `packed` has room for block_bytes(count, type). */
int buffer_pack(void *packed, const void *from, mpi_count count, mpi_type type, mpi_comm comm);
int buffer_unpack(void *to, const void *packed, mpi_count count, mpi_type type, mpi_comm comm);
int buffer_transfer(void *to, const void *from, mpi_count count, mpi_type type, mpi_comm comm);

/* Host memory in the layout of a typed buffer, as the library's own reductions allocate it. Only
 * the pages that hold data are touched. */
struct buffer_copy {
    void *address; /* what to give MPI, with the same count and type */
    void *memory;  /* for scratch_give_back, also after an error */
};

bool buffer_allocate(struct buffer_copy *copy, mpi_count count, mpi_type type);
int buffer_copy(struct buffer_copy *copy, const void *from, mpi_count count, mpi_type type,
                mpi_comm comm);
