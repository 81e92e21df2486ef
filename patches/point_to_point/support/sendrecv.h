/* MPI_Isendrecv and MPI_Isendrecv_replace, with a packed copy in place of the data to send. */
#pragma once

#include "shim/catalogue/fix.h"
#include "shim/mpi/sendrecv.h"

/* Whether it both sends and receives, and the library will find no count or type to refuse. */
bool sendrecv_is_exchange(const struct point_to_point_call *call);

/* Make the call as an MPI_Isendrecv of MPI_PACKED. */
int sendrecv_packed(struct point_to_point_call *call, const struct fix *issuer);
