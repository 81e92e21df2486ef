/* ROMIO posts one aio_read or aio_write for a contiguous non-blocking access, and takes the first
 * answer as the last. With this hook, the request is ours, and we follow the transfer instead. It
 * serves the fixes iwrite-over-2gib, iwrite-error-hang and file-request-status. */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

request_class_hook romio_aio_follow;

#define ROMIO_AIO_HOOKS \
    HOOKS(ON_FAMILY_FORMS(request_class, BLOCKING | INNER_CALLS, romio_aio_follow))

const char *romio_aio_prepare(const struct library *library);

/* The first two fixes. Each gives itself at the start, if it is active. */
extern const struct fix *romio_aio_goes_on_past_limit, *romio_aio_reports_errors;

/* The row that warns of a failed transfer, where the diagnostic mode has set it. */
extern const struct fix *_Atomic romio_aio_warns_of_handler;

/* Set at the start: ROMIO's other requests, which it still follows itself, become ours too. */
extern bool romio_aio_lists_requests;

/* Let a request go on, as a test would, but leave it active. False if it is not one of ours that is
 * under way. */
bool romio_aio_poll(mpi_request request, int *error);

// clang-format off
#define NEED_ROMIO_AIO NEED_MPICH, NEED_TESTED_RELEASE, \
    {.function = "PMPIX_Grequest_start", .otherwise = "the library lacks MPICH's polled requests"}, \
    NEED_INNER_CALL("PMPIX_Grequest_class_allocate")
// clang-format on
