/* Turns a crash, a hang or an MPI error into a line of the journal, and ends the job. */
#pragma once

#include <mpi.h>

/* `round_trip` is what the ranks take to meet once, in seconds. */
void guard_start(int patience, double round_trip);

/* Gives the next case its full time. */
void guard_renew(void);

/* A window does not inherit the handler of errors, as communicators and files do. */
void guard_window(MPI_Win window);
