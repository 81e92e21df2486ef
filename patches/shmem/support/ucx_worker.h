/* The UCX worker behind an OpenSHMEM context. */
#pragma once

#include "shim/libraries/abi/shmem.h"
#include "shim/support/base.h"

/* The version of the loaded UCX, or 0. Open MPI 4 loads it only as it starts. */
unsigned ucx_loaded_version(void);

/* For after_start. What follows needs it to have returned true. */
bool ucx_worker_find(void);

/* Take in the messages that have arrived for this PE. Returns whether there were any. */
bool ucx_worker_drain(void);

/* As a quiet, but it gives up once nothing has moved for that long. True if all stores are
 * complete. */
bool ucx_worker_try_quiet(shmem_context context, int64_t patience_ns);
