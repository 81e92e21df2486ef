/* In a collective write, an aggregator of ompio writes many small pieces by reading the block that
 * spans them and writing it back, without a lock. That undoes what another wrote in between. */
#include "calls/mpi.h"
#include "shim/abi/ompio.h"
#include "shim/fix.h"

#include <errno.h>
#include <fcntl.h>

extern const struct fix write_all_sieving;

static any_fn original;

static ssize_t library_write(struct ompio_file *file)
{
    return ((ompio_transfer *)original)(file);
}

static ssize_t write_under_lock(struct ompio_file *file)
{
    const int32_t unguarded = OMPIO_FLAG_COLLECTIVE | OMPIO_FLAG_LOCK_NEVER;
    const struct ompio_state *state = ompio_state_of(file);
    if (!state || (state->flags & unguarded) != unguarded || !state->pieces ||
        state->piece_count < 1 || !fix_engage(&write_all_sieving))
        return library_write(file);

    const struct ompio_piece *first = state->pieces, *last = first + state->piece_count - 1;
    struct flock span = {.l_type = F_WRLCK,
                         .l_whence = SEEK_SET,
                         .l_start = first->offset,
                         .l_len = last->offset + (off_t)last->length - first->offset};
    const int host_errno = errno;
    while (fcntl(ompio_descriptor(file), F_SETLKW, &span) != 0 && errno == EINTR)
        ;
    errno = host_errno;
    const ssize_t written = library_write(file);
    const int write_errno = errno;
    span.l_type = F_UNLCK;
    fcntl(ompio_descriptor(file), F_SETLK, &span);
    errno = write_errno;
    return written;
}

static int enter_table(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    ompio_replace(OMPIO_PWRITEV, (any_fn)write_under_lock, &original);
    return error;
}

const struct fix write_all_sieving = {
    .id = "write-all-sieving",
    .summary = "A collective write with small gaps loses data that another aggregator wrote",
    .details = "Each aggregator locks the range of the file that it writes, as later releases do "
               "for every access. It takes a file system with locks, and the fix on every "
               "aggregator.",
    .calls = "MPI_File_write_all MPI_File_write_at_all",
    .upstream = "https://github.com/open-mpi/ompi/issues/12718",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 7)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0), .fixed_in = VERSION(5, 0, 6)}),
    .prepare = ompio_prepare,
    .hooks = HOOKS(ON(File_open, enter_table)),
};
