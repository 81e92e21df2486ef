#include "patches/io/support/hints.h"
#include "shim/catalogue/fix.h"
#include "shim/settings/settings.h"

extern const struct fix file_info_striping;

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
static bool suits_bare_ranks(const struct library *library)
{
    return fault_presence(&file_info_striping, library) >= FAULT_POSSIBLE || settings()->all_ranks;
}

const struct fix file_info_striping = {
    .id = "file-info-striping",
    .summary = "With romio_no_indep_rw, a program hangs when it passes a file's own hints back to "
               "it",
    .cause = "The ranks that do not open the file report striping hints that the others lack. "
             "ROMIO broadcasts once for each hint that it is given, so the broadcasts do not "
             "match. The hang is in MPI_File_set_view, MPI_File_set_info or MPI_File_open.",
    .repair = "MPI_File_get_info leaves out the striping hints while the striping unit is 0.",
    .calls = "MPI_File_get_info",
    .upstream = "https://github.com/pmodels/mpich/commit/7040e6610b",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 3, 0), .fixed_in = VERSION(4, 2, 0)}),
    .needs = NEEDS(
        {.holds = suits_bare_ranks, .otherwise = "on this library it needs MPIMEND_ALL_RANKS=on"}),
    .hooks = HOOKS(ON(File_get_info, drop_unknown_striping)),
};
