/* Open MPI's requests, in a build without debugging. tests/fixes/io/layouts.c holds this against
 * the headers. */
#pragma once

#include "shim/libraries/library.h"

/* The start of ompi_request_functions. */
typedef int open_mpi_test_all(size_t count, void *requests, int *completed, void *statuses);
struct open_mpi_request_functions {
    any_fn test, test_any;
    open_mpi_test_all *test_all;
};

enum { OPEN_MPI_FILE_REQUEST = 1 };

/* ompi_request_t, from 4.0 to 5.0. */
struct open_mpi_request {
    char list_item[56];
    int kind, padding;
    int source, tag, error;
    char unused[44];
    int (*free)(struct open_mpi_request **request);
    any_fn cancel, on_completion;
    intptr_t completion_data;
    void *owner; /* the communicator, window or file whose handler gets the error */
};

/* Whether this is the one request that all calls share which had nothing to do. */
static inline bool open_mpi_request_is_shared(const void *request)
{
    static _Atomic(const void *) empty;
    if (!empty)
        empty = library_variable(library_of(API_MPI), "ompi_request_empty");
    return request == empty;
}
