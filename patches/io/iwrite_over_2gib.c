#include "patches/io/support/romio_aio.h"

extern const struct fix iwrite_over_2gib;

static const char *start(void)
{
    romio_aio_goes_on_past_limit = &iwrite_over_2gib;
    return NULL;
}

const struct fix iwrite_over_2gib = {
    .id = "iwrite-over-2gib",
    .summary = "A non-blocking write or read of 2 GiB or more stops short, and reports success",
    .cause = "ROMIO gives the whole access to one asynchronous call of the system. Linux moves a "
             "little less than 2 GiB in one call.",
    .repair = "The rest is started each time that a part has ended. The call stays non-blocking.",
    .calls = "MPI_File_iwrite MPI_File_iwrite_at MPI_File_iwrite_shared MPI_File_iread "
             "MPI_File_iread_at MPI_File_iread_shared",
    .upstream = "https://github.com/pmodels/mpich/issues/2348",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_ROMIO_AIO),
    .prepare = romio_aio_prepare,
    .after_start = start,
    .hooks = ROMIO_AIO_HOOKS,
};
