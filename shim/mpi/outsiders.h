/* MPIMEND_ALL_RANKS speaks for this job only. A process that is spawned or connected may be bare.
 */
#pragma once

#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

/* All of this job's processes, in a program that has only sessions too. The caller frees it. */
bool group_of_job(mpi_group *job);

/* Whether the communicator holds a process of another job. All its members get the same answer. */
bool comm_has_outsiders(mpi_comm comm);

/* As fix_engage_as, for a repair that every member of `comm` must make. */
bool fix_engage_on(const struct fix *fix, mpi_comm comm, bool speaks);
