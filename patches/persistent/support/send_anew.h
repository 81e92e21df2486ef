/* A persistent send whose every start is a new non-blocking send. The program's request is never
 * started itself, but keeps the communicator and the datatype alive. */
#pragma once

#include "calls/mpi.h"

typedef int send_starter(const struct point_to_point_call *call, mpi_request *send);

/* For a call that has made its request. False without memory. */
bool send_anew(const struct point_to_point_call *call, send_starter *starter);
