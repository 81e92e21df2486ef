/* What ROMIO keeps for a file and for an asynchronous transfer, from MPICH 3.2 to 5.0. */
#pragma once

#include "shim/support/base.h"

#include <aio.h>

/* The start of ADIOI_FileD. In MPICH, an MPI_File points to it. */
struct romio_file {
    int cookie;
    char unused[52];
    any_fn *functions; /* its driver's */
};

enum { ROMIO_FILE_COOKIE = 2487376, ROMIO_EXPLICIT_OFFSET = 100 };
enum { ROMIO_READ_COLLECTIVE = 4, ROMIO_READ_STRIDED = 9 };

/* Releases differ in the width of the count and the datatype. */
typedef void romio_read(struct romio_file *file, void *buffer, intptr_t count, intptr_t type,
                        int pointer, int64_t offset, void *status, int *error);

/* The start of ADIOI_AIO_Request. */
struct romio_aio {
    int request;
    int64_t bytes;
    struct aiocb *control;
};

/* Whether the state of a request that ROMIO is making is one of these. That of a collective begins
 * with its direction, which is not 0, and other file systems leave `control` empty. */
static inline bool romio_state_is_aio(const struct romio_aio *state)
{
    return state && state->request == 0 && state->bytes == 0 && state->control;
}
