/* Where a file ends. The size that one rank sees may not be where another rank's read would stop.
 */
#pragma once

#include "calls/mpi.h"

#include <stdatomic.h>
#include <sys/types.h>

struct file_origin {
    char *path;        /* absolute, and to be freed; NULL without memory */
    bool others_write; /* it is open for writing on several ranks */
    atomic_bool has_read_hints;
    atomic_bool is_left_unopened; /* ROMIO may have left it to the aggregators */
    _Atomic(ino_t) inode;         /* of such a file */
};

/* For an MPI_File_open that has succeeded. */
struct file_origin file_origin_of(const struct file_call *call);

/* The size as this rank sees it, or -1. It opens nothing. */
mpi_offset file_size_of(mpi_file file, struct file_origin *origin);

/* The same from the file's name, without a call to MPI. */
mpi_offset file_size_by_name(const struct file_origin *origin);

/* Whether it is certain that no rank can read beyond that size. If the file has an end that we
 * cannot tell, `doubt` says why. */
bool file_ends_at(const struct file_origin *origin, mpi_offset size, const char **doubt);
