/* The flags of Open MPI 5.0's communicators, in a build without debugging. */
#pragma once

#include "shim/libraries/abi/mpi.h"

#include <pthread.h>

enum {
    OMPI_COMM_CART = 0x100,
    OMPI_COMM_GRAPH = 0x200,
    OMPI_COMM_DIST_GRAPH = 0x400,
    OMPI_COMM_TOPOLOGIES = 0x700,
};

/* The start of ompi_communicator_t. */
struct open_mpi_comm {
    char before_lock[120];
    pthread_mutex_t lock;
    char after_lock[60];
    int rank;
    uint32_t flags;
};
