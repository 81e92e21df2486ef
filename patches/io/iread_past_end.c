#include "calls/mpi.h"
#include "patches/io/support/ompio_fix.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

extern const struct fix iread_past_end;

static any_fn original;

/* A device has no size, and a file in /proc has data beyond its own. */
static bool ends_at(int descriptor, off_t size)
{
    struct stat facts;
    char byte;
    return fstat(descriptor, &facts) == 0 && S_ISREG(facts.st_mode) &&
           pread(descriptor, &byte, 1, size) == 0;
}

static void cut_at_end(int descriptor, struct ompio_piece *pieces, int count)
{
    /* Unlike fstat, this makes NFS ask its server. ompio seeks before each use of the offset. */
    const off_t size = lseek(descriptor, 0, SEEK_END);
    const struct ompio_piece *last = &pieces[count - 1];
    if (size < 0 || last->offset + (off_t)last->length <= size || !ends_at(descriptor, size) ||
        !fix_engage(&iread_past_end))
        return;
    for (int i = 0; i < count; i++) {
        const size_t held = size > pieces[i].offset ? (size_t)(size - pieces[i].offset) : 0;
        if (pieces[i].length > held)
            pieces[i].length = held;
    }
}

static ssize_t read_what_exists(struct ompio_file *file, struct ompio_request *request)
{
    const struct ompio_state *state = ompio_state_for(&iread_past_end, file);
    const int host_errno = errno;
    if (state && state->pieces && state->piece_count > 0)
        cut_at_end(ompio_descriptor(file), state->pieces, state->piece_count);
    errno = host_errno;
    return ((ompio_start *)original)(file, request);
}

static int enter_table(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    ompio_replace(OMPIO_IPREADV, (any_fn)read_what_exists, &original);
    return error;
}

const struct fix iread_past_end = {
    .id = "iread-past-end",
    .summary = "A non-blocking or split read past the end of a file never completes",
    .cause = "Open MPI's ompio repeats an asynchronous read for as long as it returns too little.",
    .repair = "The read is shortened to the size that the file has when the read starts.",
    .limits = "Open MPI 4.0.6 and 4.0.7 have the fault too, and are not mended.",
    .calls = "MPI_File_iread* MPI_File_read_all_begin MPI_File_read_at_all_begin "
             "MPI_File_read_ordered_begin",
    .upstream = "https://github.com/open-mpi/ompi/commit/79561ee450",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 6), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 1)}),
    .needs = NEEDS(NEED_OMPIO),
    .hooks = HOOKS(ON(File_open, enter_table)),
};
