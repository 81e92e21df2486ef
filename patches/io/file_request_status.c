#include "patches/io/support/romio_aio.h"
#include "shim/mpi/requests.h"

extern const struct fix file_request_status;

static int poll_first(struct request_call *call, const struct step *next)
{
    const int count = request_count(call);
    int error = MPI_SUCCESS;
    for (size_t i = 0; (int)i < count && error == MPI_SUCCESS; i++)
        if (romio_aio_poll(call->inspected ? mpi_request_load(call->inspected, i) : call->request,
                           &error))
            fix_engage(&file_request_status);
    return error == MPI_SUCCESS ? pass_on(call, next) : error;
}

static int list_request(struct request_class_call *call, const struct step *next)
{
    fix_arm(&file_request_status);
    return romio_aio_follow(call, next);
}

static const char *start(void)
{
    romio_aio_lists_requests = true;
    return NULL;
}

const struct fix file_request_status = {
    .id = "file-request-status",
    .summary = "A loop of MPI_Request_get_status never sees a non-blocking file access complete",
    .cause = "ROMIO's requests go on only when they are polled. MPICH's waits and tests poll them, "
             "and MPI_Request_get_status does not.",
    .repair = "The request is polled first. These calls are watched only after the program's first "
              "such access.",
    .calls = "MPI_File_iread* MPI_File_iwrite*",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES(
        {LIBRARY_MPICH, .since = VERSION(3, 2, 0)},
        {LIBRARY_INTEL_MPI, .since = VERSION(2021, 13, 0), .fixed_in = VERSION(2021, 14, 0)}),
    .needs = NEEDS(NEED_ROMIO_AIO),
    .prepare = romio_aio_prepare,
    .after_start = start,
    .hooks = HOOKS(ON_FAMILY_FORMS(request_class, BLOCKING | INNER_CALLS, list_request)),
    .late_hooks =
        HOOKS(ON(Request_get_status, poll_first), ON(Request_get_status_all, poll_first),
              ON(Request_get_status_any, poll_first), ON(Request_get_status_some, poll_first)),
};
