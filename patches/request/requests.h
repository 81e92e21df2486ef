/* Follow a request through the wait and test calls, for a fix that has no other way.
 *
 * Such a fix has `requests_follow` on the request family among its late hooks, and arms them when
 * it first tracks a request. The program keeps the library's own handle throughout. */
#pragma once

#include "calls/mpi.h"

/* The first member of a struct from malloc, which is freed when the request is. */
struct tracked {
    mpi_request handle; /* it must be unique: no request for MPI_PROC_NULL is */

    /* For a persistent request: begin an operation that is waited for in its place. */
    int (*start)(struct tracked *tracked, mpi_request *stand_in);

    /* Correct the status of a successful operation. */
    void (*amend)(const struct tracked *tracked, mpi_status *status);

    /* The rest is the tracker's. */
    mpi_request active; /* what the library is asked about, or MPI_REQUEST_NULL */
    int index;
    struct tracked *next_in_call;
    bool in_call;
};

/* False if there is no memory, and then `tracked` is still the caller's. */
bool requests_track(struct tracked *tracked);

request_hook requests_follow;
