/* MPI_Parrived for Open MPI's part/persist, which keeps one flag for each of the sender's
 * partitions. */
#pragma once

#include "calls/mpi.h"
#include "patches/persistent/support/part_persist.h"

/* Note a new partitioned receive, and where it takes the sender's first message. False without
 * memory. */
bool arrival_follow(mpi_request request, int partitions, const struct partitioned_setup *setup,
                    size_t setup_size);

/* A whole hook: if the sender has another number of partitions, answer from the right flags. */
int arrival_answer(struct partition_call *call, const struct step *next, const struct fix *fix);
