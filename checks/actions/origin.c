/* The watch for hangs may add only nanoseconds to a call, which the table of objects cannot do. So
 * a note is never removed: the next request with that handle, or with that slot, overwrites it. */
#include "checks/actions/origin.h"

#include "checks/findings/caller.h"
#include "shim/catalogue/check.h"
#include "shim/libraries/library.h"

enum { NOTE_BITS = 14 };

static struct note {
    mpi_request request;
    struct action action;
} notes[1 << NOTE_BITS];

static mpi_request open_mpi_completed;

static struct note *note_for(mpi_request request)
{
    return &notes[(uintptr_t)request * 0x9e3779b97f4a7c15U >> (64 - NOTE_BITS)];
}

bool origin_of(mpi_request request, struct action *action)
{
    const struct note note = *note_for(request);
    *action = note.action;
    return note.request == request && note.action.symbol;
}

bool request_is_void(mpi_request request)
{
    return !request || request == MPI_REQUEST_NULL || request == open_mpi_completed ||
           mpi_is_built_in(request);
}

static int take_note(struct call *call, const struct step *next)
{
    const bool is_message = call->symbol->family == FAMILY_point_to_point;
    struct action action; /* a fix may change the call */
    action_read_as(is_message ? FAMILY_point_to_point : 0, call, &action);
    action.site = caller_of(call).site;
    const struct mpi_request_cell *place =
        is_message ? AS(point_to_point, call)->request : request_place(call);
    const int error = pass_on(call, next);
    mpi_request request = place && error == MPI_SUCCESS ? mpi_request_load(place, 0) : NULL;
    if (request)
        *note_for(request) = (struct note){request, action};
    return error;
}

static void after_start(void)
{
    open_mpi_completed = library_variable(library_of(API_MPI), "ompi_request_empty");
}

static bool is_on(void)
{
    return settings()->hang_after || settings()->check != CHECK_OFF;
}

const struct check origin_check = {
    .api = API_MPI,
    .is_on = is_on,
    .after_start = after_start,
    .hooks = HOOKS(ON_REQUEST_MAKERS(take_note)),
};
