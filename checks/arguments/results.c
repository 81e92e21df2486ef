/* The places where a call stores a request, a flag, an index or a status. */
#include "checks/actions/action.h"
#include "checks/arguments/rules.h"
#include "shim/catalogue/check.h"

/* In some ABIs a null status is MPI_STATUS_IGNORE. */
static void judge_status(const struct symbol *symbol, const mpi_status *status)
{
    if (MPI_STATUS_IGNORE)
        judge_pointer(symbol, "status", status, "a status, or MPI_STATUS_IGNORE");
}

static int watch_maker(struct call *call, const struct step *next)
{
    if (makes_request(call->symbol))
        judge_pointer(call->symbol, "request", request_place(call), "a request");
    return pass_on(call, next);
}

enum { HAS_ONE = 1, HAS_MANY = 2, HAS_FLAG = 4, HAS_INDEX = 8, HAS_INDICES = 16, HAS_STATUS = 32 };

static unsigned arguments_of(unsigned function)
{
    switch (function) {
    case CALL_Startall:
        return HAS_MANY;
    case CALL_Wait:
        return HAS_ONE | HAS_STATUS;
    case CALL_Test:
        return HAS_ONE | HAS_FLAG | HAS_STATUS;
    case CALL_Request_get_status:
        return HAS_FLAG | HAS_STATUS;
    case CALL_Waitall:
        return HAS_MANY | HAS_STATUS;
    case CALL_Testall:
    case CALL_Request_get_status_all:
        return HAS_MANY | HAS_FLAG | HAS_STATUS;
    case CALL_Waitany:
        return HAS_MANY | HAS_INDEX | HAS_STATUS;
    case CALL_Testany:
    case CALL_Request_get_status_any:
        return HAS_MANY | HAS_INDEX | HAS_FLAG | HAS_STATUS;
    case CALL_Waitsome:
    case CALL_Testsome:
    case CALL_Request_get_status_some:
        return HAS_MANY | HAS_INDICES | HAS_STATUS;
    default:
        return HAS_ONE;
    }
}

static int watch_request(struct request_call *call, const struct step *next)
{
    const struct symbol *symbol = call->symbol;
    const unsigned has = arguments_of(symbol->function);
    const bool is_empty = has & HAS_MANY && call->count <= 0; /* its arrays may then be null */
    if (has & (HAS_ONE | HAS_MANY) && !is_empty)
        judge_pointer(symbol, has & HAS_ONE ? "request" : "array_of_requests",
                      call->requests ? call->requests : call->inspected, "a request");
    if (has & HAS_FLAG)
        judge_pointer(symbol, "flag", call->flag, "an int");
    if (has & HAS_INDEX && !is_empty)
        judge_pointer(symbol, "index", call->index, "an int");
    if (has & HAS_INDICES && !is_empty) {
        judge_pointer(symbol, "outcount", call->outcount, "an int");
        judge_pointer(symbol, "array_of_indices", call->indices, "an int for each request");
    }
    if (has & HAS_STATUS && !is_empty)
        judge_status(symbol, call->status);
    return pass_on(call, next);
}

static int watch_probe(struct probe_call *call, const struct step *next)
{
    if (call->symbol->function == CALL_Iprobe || call->symbol->function == CALL_Improbe)
        judge_pointer(call->symbol, "flag", call->flag, "an int");
    judge_status(call->symbol, call->status);
    return pass_on(call, next);
}

static int watch_receive(struct point_to_point_call *call, const struct step *next)
{
    judge_status(call->symbol, call->status);
    return pass_on(call, next);
}

const struct check results_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_REQUEST_MAKERS(watch_maker), ON_FAMILY(request, watch_request),
                   ON_FAMILY(probe, watch_probe), ON_FORMS(Recv, BLOCKING, watch_receive),
                   ON_FORMS(Sendrecv, BLOCKING, watch_receive),
                   ON_FORMS(Sendrecv_replace, BLOCKING, watch_receive)),
};
