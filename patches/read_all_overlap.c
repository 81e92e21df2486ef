/* ompio reads many small pieces as one block, which it ends where the last piece does. In a
 * collective read, another rank's earlier piece may reach further. */
#include "calls/mpi.h"
#include "shim/abi/ompio.h"
#include "shim/fix.h"

extern const struct fix read_all_overlap;

static any_fn original;

static ssize_t library_read(struct ompio_file *file)
{
    return ((ompio_transfer *)original)(file);
}

static off_t end_of(const struct ompio_piece *piece)
{
    return piece->offset + (off_t)piece->length;
}

/* How many pieces in a row end no earlier than the one before. */
static int rising_length(const struct ompio_piece *pieces, int count)
{
    int length = 1;
    while (length < count && end_of(&pieces[length]) >= end_of(&pieces[length - 1]))
        length++;
    return length;
}

static ssize_t read_in_rising_groups(struct ompio_file *file)
{
    struct ompio_state *state = ompio_state_of(file);
    if (!state || !state->pieces ||
        rising_length(state->pieces, state->piece_count) >= state->piece_count ||
        !fix_engage(&read_all_overlap))
        return library_read(file);

    struct ompio_piece *const pieces = state->pieces;
    const int count = state->piece_count;
    ssize_t total = 0;
    for (int done = 0; done < count && total >= 0; done += state->piece_count) {
        state->pieces = pieces + done;
        state->piece_count = rising_length(state->pieces, count - done);
        const ssize_t bytes = library_read(file);
        total = bytes < 0 ? bytes : total + bytes;
    }
    state->pieces = pieces;
    state->piece_count = count;
    return total;
}

static int enter_table(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    ompio_replace(OMPIO_PREADV, (any_fn)read_in_rising_groups, &original);
    return error;
}

const struct fix read_all_overlap = {
    .id = "read-all-overlap",
    .summary = "A collective read leaves out data where the ranks' views overlap",
    .details = "Where one piece lies inside another, ompio is given the pieces in several groups. "
               "Other reads keep their data sieving. The ranks that read for the others, the "
               "aggregators, are the ones that need the fix.",
    .calls = "MPI_File_read_all MPI_File_read_at_all",
    .upstream = "https://github.com/open-mpi/ompi/issues/10546",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 5)}),
    .prepare = ompio_prepare,
    .hooks = HOOKS(ON(File_open, enter_table)),
};
