/* MPI-4.1's MPI_Request_get_status_all, _any and _some on an older library. That does not tell
 * which persistent requests are inactive, so they count as complete. */
#include "calls/mpi.h"
#include "shim/catalogue/dispatch.h"

static int get_status(const struct request_call *call, mpi_request request, int *flag, int place)
{
    struct request_call one = {.head = call->head, .request = request, .status = call->status};
    one.flag = flag;
    if (call->status != MPI_STATUS_IGNORE)
        one.status = mpi_status_at(call->status, (size_t)place);
    /* An empty status has this too, but Open MPI's MPI_Request_get_status leaves it alone. */
    if (call->status != MPI_STATUS_IGNORE && request == MPI_REQUEST_NULL)
        *mpi_status_error(one.status) = MPI_SUCCESS;
    return reissue(&one, NULL, CALL_Request_get_status, BLOCKING, false);
}

int request_status_fallback(struct request_call *call, const struct step *next)
{
    const bool all = call->symbol->function == CALL_Request_get_status_all;
    int error = MPI_SUCCESS, active = 0, complete = 0, flag = 1;
    (void)next;
    for (int i = 0; i < call->count && error == MPI_SUCCESS; i++) {
        mpi_request request = mpi_request_load(call->inspected, (size_t)i);
        if (request == MPI_REQUEST_NULL && !all)
            continue;
        active++;
        error = get_status(call, request, &flag, complete);
        if (flag && !all)
            (call->index ? call->index : call->indices)[complete] = i;
        complete += flag != 0;
        if (all ? !flag : flag && call->index)
            break;
    }
    if (call->outcount)
        *call->outcount = active ? complete : MPI_UNDEFINED;
    else
        *call->flag = flag;
    if (call->index && !complete)
        *call->index = MPI_UNDEFINED;
    return call->index && !active ? get_status(call, MPI_REQUEST_NULL, &flag, 0) : error;
}
