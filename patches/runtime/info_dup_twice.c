#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix info_dup_twice;

/* The largest MPI_MAX_INFO_KEY and MPI_MAX_INFO_VAL of any ABI. */
enum { LONGEST_KEY = 256, LONGEST_VALUE = 1024 };

static int read_every_key(struct info_call *call, const struct step *next)
{
    int count = 0, found;
    if (call->info && call->info != MPI_INFO_NULL)
        mpi_Info_get_nkeys(call->info, &count);
    if (count == 0 || !fix_engage(&info_dup_twice))
        return pass_on(call, next);
    for (int i = 0; i < count; i++) {
        char key[LONGEST_KEY + 1], value[LONGEST_VALUE + 1];
        if (mpi_Info_get_nthkey(call->info, i, key) == MPI_SUCCESS)
            mpi_Info_get(call->info, key, LONGEST_VALUE, value, &found);
    }
    return pass_on(call, next);
}

const struct fix info_dup_twice = {
    .id = "info-dup-twice",
    .summary = "MPI_Info_dup of a duplicate is empty, so hints are lost",
    .cause = "Open MPI copies only the keys that are marked as used, and does not mark the copies. "
             "The results of MPI_Comm_get_info, MPI_Win_get_info and MPI_File_get_info are such "
             "copies too.",
    .repair = "Each key is read before the call, which marks it.",
    .limits = "A call before MPI has started is not mended.",
    .calls = "MPI_Info_dup",
    .upstream = "https://github.com/open-mpi/ompi/issues/12847",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(5, 0, 4), .fixed_in = VERSION(5, 0, 6)}),
    .hooks = HOOKS(ON(Info_dup, read_every_key)),
};
