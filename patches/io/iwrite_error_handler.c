#include "patches/io/support/romio_aio.h"

extern const struct fix iwrite_error_handler;

static int begin_watching(struct file_call *call, const struct step *next)
{
    romio_aio_warns_of_handler = &iwrite_error_handler;
    return pass_on(call, next);
}

const struct fix iwrite_error_handler = {
    .id = "iwrite-error-handler",
    .summary =
        "The error of a non-blocking write or read ends the job, whatever the file's handler",
    .cause = "MPICH's waits and tests give the error to the handler of MPI_COMM_WORLD or "
             "MPI_COMM_SELF, and not to that of the file.",
    .repair = "None. It would take watching every wait and test. Give those two communicators the "
              "handler MPI_ERRORS_RETURN.",
    .limits =
        "The diagnostic mode warns when such an access fails, if iwrite-error-hang is active. "
        "Without that fix, the library reports no error.",
    .calls = "MPI_File_iwrite MPI_File_iwrite_at MPI_File_iwrite_shared MPI_File_iread "
             "MPI_File_iread_at MPI_File_iread_shared",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_MVAPICH),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON(File_open, begin_watching)),
};
