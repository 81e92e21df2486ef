#include "calls/mpi.h"
#include "patches/io/support/groups.h"
#include "patches/io/support/ompio_fix.h"

extern const struct fix write_all_sieving;

static any_fn original;

/* fcoll/vulcan cuts a write into as many equal parts as there are aggregators, but counts the parts
 * from the start of the file. So one aggregator gets both ends, with all the other parts between
 * them. That gap is at least half of what the aggregator spans; a third leaves room for rounding.
 */
static bool follows_others_data(const struct ompio_piece *pieces, int count, int at)
{
    const off_t gap = pieces[at].offset - end_of(&pieces[at - 1]);
    return gap > 0 && gap >= (end_of(&pieces[count - 1]) - pieces[0].offset) / 3;
}

static ssize_t write_around_others(struct ompio_file *file)
{
    const int32_t unguarded = OMPIO_FLAG_COLLECTIVE | OMPIO_FLAG_LOCK_NEVER;
    const struct ompio_state *state = ompio_state_for(&write_all_sieving, file);
    ompio_transfer *const write = (ompio_transfer *)original;
    return state && (state->flags & unguarded) == unguarded &&
                   has_several_groups(state, follows_others_data) && fix_engage(&write_all_sieving)
               ? transfer_in_groups(file, write, follows_others_data)
               : write(file);
}

static int enter_table(struct file_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    ompio_replace(OMPIO_PWRITEV, (any_fn)write_around_others, &original);
    return error;
}

const struct fix write_all_sieving = {
    .id = "write-all-sieving",
    .summary = "A collective write with small gaps loses data that another aggregator wrote",
    .cause = "An aggregator of Open MPI's ompio writes many small pieces by reading the block "
             "that spans them and writing it back, without a lock. If another aggregator's part "
             "of the file lies inside that block, its data can be overwritten.",
    .repair = "The pieces on either side of the other aggregators' parts are written separately. "
              "No lock is taken.",
    .limits = "Every aggregator needs the fix. Two collective writes through different file "
              "handles, at the same time and into each other's gaps, are not mended.",
    .calls = "MPI_File_write_all MPI_File_write_at_all",
    .upstream = "https://github.com/open-mpi/ompi/issues/12718",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 7)},
                      {LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 0), .fixed_in = VERSION(5, 0, 6)}),
    .needs = NEEDS(NEED_OMPIO),
    .hooks = HOOKS(ON(File_open, enter_table)),
};
