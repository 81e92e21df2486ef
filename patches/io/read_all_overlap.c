#include "calls/mpi.h"
#include "patches/io/support/groups.h"
#include "patches/io/support/ompio_fix.h"

extern const struct fix read_all_overlap;

static any_fn original;

static bool ends_earlier(const struct ompio_piece *pieces, int count, int at)
{
    (void)count;
    return end_of(&pieces[at]) < end_of(&pieces[at - 1]);
}

static ssize_t read_in_rising_groups(struct ompio_file *file)
{
    ompio_transfer *const read = (ompio_transfer *)original;
    return has_several_groups(ompio_state_for(&read_all_overlap, file), ends_earlier) &&
                   fix_engage(&read_all_overlap)
               ? transfer_in_groups(file, read, ends_earlier)
               : read(file);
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
    .cause = "Open MPI's ompio reads many small pieces as one block, which ends where the last "
             "piece ends. In a collective read, an earlier piece from another rank can reach "
             "further.",
    .repair = "Where one piece lies inside another, ompio is given the pieces in several groups. "
              "Other reads keep their data sieving.",
    .limits = "The fix must be on the aggregators, which are the ranks that read for the others.",
    .calls = "MPI_File_read_all MPI_File_read_at_all",
    .upstream = "https://github.com/open-mpi/ompi/issues/10546",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 5)}),
    .needs = NEEDS(NEED_OMPIO),
    .hooks = HOOKS(ON(File_open, enter_table)),
};
