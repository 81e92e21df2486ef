/* Turns a crash, a hang or an MPI error into a line of the journal, and ends the job. */
#pragma once

#include <mpi.h>

/* `round_trip` is what the ranks take to meet once, in seconds. */
void guard_start(int patience, double round_trip);

/* Gives the next case, or the next round of a case, its full time. */
void guard_renew(void);

/* Only communicators inherit the handler of errors. */
void guard_window(MPI_Win window);
void guard_file(int result_of_open, MPI_File file);
