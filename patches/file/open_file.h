/* What is known of each open file, so that a read need not ask: its size is a trip to the file
 * system's servers, and ROMIO finds its position by counting tiles from the start.
 *
 * Places are in data bytes of the view. A fix that asks here has the two hooks among its own. */
#pragma once

#include "calls/mpi.h"

enum { PLACE_UNKNOWN = -1 };

file_hook open_file_follow;
file_write_hook open_file_follow_write;

/* Where a read of `bytes` that is about to be made starts, or PLACE_UNKNOWN. The read is taken to
 * move the individual pointer, unless it has an offset. */
mpi_count open_file_begin_read(const struct file_read_call *call, mpi_count bytes);

/* The start of the last read that was begun as a split collective. */
mpi_count open_file_split_start(mpi_file file);

/* How many of `bytes` from `start` on the file holds now. */
mpi_count open_file_holds(mpi_file file, mpi_count start, mpi_count bytes);

/* A read has failed, and may have moved the pointer or not. */
void open_file_lose_position(mpi_file file);
