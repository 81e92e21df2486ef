/* The wait and test family. */
#pragma once

#include <mpi.h>

/* Completes the requests, which are all active, by the call that the case has drawn. */
void complete(int count, MPI_Request *requests, MPI_Status *statuses);

/* For a loop that polls: the ranks may share a core. */
void give_way(void);

/* Starts persistent requests, one by one or together. */
void start(int count, MPI_Request *requests);
