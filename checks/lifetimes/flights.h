/* The requests of the program, from the call that makes one until it is complete or freed. */
#pragma once

#include "calls/mpi.h"

/* Whether a request exists that may still receive a message on this communicator. It is slow. */
bool flights_may_receive_on(mpi_comm comm);
