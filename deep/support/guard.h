/* Turns a crash, a hang or an MPI error into a line of the journal, and ends the job. */
#pragma once

#include <mpi.h>

#define SECONDS_FOR_LARGE_DATA 0.3

/* That this process has used. */
double processor_seconds(void);

/* `factor` multiplies each limit. `round_trip` is the processor time that the ranks take to meet.
 */
void guard_start(int factor, double round_trip);

/* Gives the next round of a case its full time. */
void guard_renew(void);

/* A hang costs every rank its limit, so only cases that need more time get more, until the reset.
 */
void guard_allow(double seconds);
void guard_reset(void);

/* Only communicators inherit the handler of errors. */
void guard_window(MPI_Win window);
void guard_file(int result_of_open, MPI_File file);
