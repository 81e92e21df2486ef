#include "patches/io/support/romio_aio.h"

extern const struct fix iwrite_error_hang;

static const char *start(void)
{
    romio_aio_reports_errors = &iwrite_error_hang;
    return NULL;
}

const struct fix iwrite_error_hang = {
    .id = "iwrite-error-hang",
    .summary = "A non-blocking write or read that the file system refuses never completes",
    .cause =
        "ROMIO waits for an asynchronous call until it has succeeded. If the disk or the quota "
        "fills up during a write, ROMIO takes the short write for a success.",
    .repair = "The request completes with an error.",
    .limits = "MPICH gives that error to the handler of MPI_COMM_WORLD or MPI_COMM_SELF, and not "
              "to that of the file. By default this ends the job with a message. Not mended: the "
              "non-blocking collectives, in which ROMIO loses such an error.",
    .calls = "MPI_File_iwrite MPI_File_iwrite_at MPI_File_iwrite_shared MPI_File_iread "
             "MPI_File_iread_at MPI_File_iread_shared",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_ROMIO_AIO),
    .prepare = romio_aio_prepare,
    .after_start = start,
    .hooks = ROMIO_AIO_HOOKS,
};
