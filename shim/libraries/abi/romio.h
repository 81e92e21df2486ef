/* What ROMIO keeps for an asynchronous transfer, from MPICH 3.2 to 5.0. */
#pragma once

#include "shim/support/base.h"

#include <aio.h>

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
