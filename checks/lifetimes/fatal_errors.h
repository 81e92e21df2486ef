/* MPI_ERRORS_ARE_FATAL ends the job inside the call that truncates a message, before we could name
 * that call. So a handler of ours stands in for it. It puts such an error off until the finding is
 * logged, and hands any other on at once. The program still sees MPI_ERRORS_ARE_FATAL. */
#pragma once

#include "calls/mpi.h"

/* Bracket a call that may truncate. The second ends the job if the call met a fatal error. */
void fatal_errors_defer(void);
void fatal_errors_resume(void);

/* What the call has returned, or else the error that was put off: MPICH 5 then returns success. */
int fatal_errors_outcome(int returned);

/* The error class of a code. */
int error_class_of(int error);
