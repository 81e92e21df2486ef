/* The wait and test family. */
#pragma once

#include <mpi.h>

/* Completes the requests, which are all active, by the call that the case has drawn. */
void complete(int count, MPI_Request *requests, MPI_Status *statuses);

/* Starts persistent requests, one by one or together. */
void start(int count, MPI_Request *requests);
