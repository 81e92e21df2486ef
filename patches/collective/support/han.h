/* Open MPI's coll/han component runs a collective within each node, and then between the nodes. It
 * is the default from 5.0 on. */
#pragma once

#include "calls/mpi.h"

/* For after_start: whether the component is loaded, and has a priority. */
bool han_is_enabled(void);

/* It takes only intracommunicators with a rank on another node. */
bool han_may_serve(mpi_comm comm);
