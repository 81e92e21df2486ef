/* Turns a crash, a hang or an MPI error into a line of the journal, and ends the job. */
#pragma once

#include <mpi.h>

/* That this process has used. */
double processor_seconds(void);

/* `round_trip` is the processor time that it takes to meet the other ranks once. */
void guard_start(int patience, double round_trip);

/* Gives the next case, or the next round of a case, its full time. */
void guard_renew(void);

/* Only communicators inherit the handler of errors. */
void guard_window(MPI_Win window);
void guard_file(int result_of_open, MPI_File file);
