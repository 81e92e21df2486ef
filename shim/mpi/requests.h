/* The start, wait, test and free calls, decoded once for the table of objects. */
#pragma once

#include "shim/mpi/object_table.h"

/* How many requests a call names. */
int request_count(const struct request_call *call);
