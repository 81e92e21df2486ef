/* Typed buffers: where their data lies, and copies of them. */
#pragma once

#include "calls/mpi.h"
#include "shim/scratch.h"

struct buffer_span {
    mpi_count first; /* the lowest byte of data, from the buffer's address */
    size_t length;   /* up to the highest */
    size_t data;     /* how many of those bytes are data */
};

/* False if the type is invalid, or the span overflows. */
bool buffer_span(mpi_count count, mpi_type type, struct buffer_span *span);

/* A committed type that finds the same data from an address `shift` bytes further on. */
int buffer_shift_type(mpi_type type, mpi_aint shift, mpi_type *shifted);

/* Scratch memory in the layout of a typed buffer. */
struct buffer_copy {
    void *address; /* what to give MPI, with the same count and type */
    struct scratch scratch;
};

/* Each returns an MPI error, and raises none. They read and write data, never gaps. `comm` is any
 * intracommunicator of the caller's: no message is sent on it. */
int buffer_make(struct buffer_copy *copy, mpi_count count, mpi_type type);
int buffer_transfer(void *to, const void *from, mpi_count count, mpi_type type, mpi_comm comm);
int buffer_copy(struct buffer_copy *copy, const void *from, mpi_count count, mpi_type type,
                mpi_comm comm);
void buffer_release(struct buffer_copy *copy);
