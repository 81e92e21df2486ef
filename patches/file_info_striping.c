/* With romio_no_indep_rw, the ranks that do not open the file note striping hints that the others
 * lack. ROMIO broadcasts once for each hint that a rank gives it, so a program that passes its
 * file's info back has broadcasts that do not match. */
#include "calls/mpi.h"
#include "shim/fix.h"
#include "shim/settings.h"

#include <strings.h>

extern const struct fix file_info_striping;

/* A NULL `wanted` is any value. */
static bool has_hint(mpi_info info, const char *key, const char *wanted)
{
    char value[8] = "";
    int found = 0;
    mpi_Info_get(info, key, sizeof value - 1, value, &found);
    return found && (!wanted || strcasecmp(value, wanted) == 0);
}

/* Where the file system has stripes, or the program named a unit, all ranks have the hints. */
static int drop_unknown_striping(struct file_info_call *call, const struct step *next)
{
    static const char *const keys[] = {"striping_unit", "striping_factor",
                                       "romio_lustre_start_iodevice"};
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS)
        return error;
    mpi_info info = mpi_info_load(call->info, 0);
    if (!has_hint(info, "romio_no_indep_rw", "true") || !has_hint(info, "striping_unit", "0") ||
        !fix_engage(&file_info_striping))
        return error;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (has_hint(info, keys[i], NULL))
            mpi_Info_delete(info, keys[i]);
    return error;
}

/* A later ROMIO reports the hints on all ranks, so a bare rank would have some that we dropped. */
static const char *prepare(const struct library *library)
{
    const bool is_safe = fix_affects(&file_info_striping, library) || settings()->all_ranks;
    return is_safe ? NULL : "on this library it needs MPIMEND_ALL_RANKS=on";
}

const struct fix file_info_striping = {
    .id = "file-info-striping",
    .summary = "With romio_no_indep_rw, giving a file its own info again hangs",
    .details = "MPI_File_get_info leaves out the striping hints while their unit is 0, which only "
               "some ranks would report. The hang comes in the MPI_File_set_view, "
               "MPI_File_set_info or MPI_File_open that gets them.",
    .calls = "MPI_File_get_info",
    .upstream = "https://github.com/pmodels/mpich/commit/7040e6610b",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 3, 0), .fixed_in = VERSION(4, 2, 0)}),
    .prepare = prepare,
    .hooks = HOOKS(ON(File_get_info, drop_unknown_striping)),
};
