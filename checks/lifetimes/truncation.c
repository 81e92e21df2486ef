/* A message that is longer than its receive. The library finds that, and we name the receive. */
#include "checks/lifetimes/truncation.h"

#include "checks/actions/origin.h"
#include "checks/findings/finding.h"
#include "checks/lifetimes/fatal_errors.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/comm_facts.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/requests.h"
#include "shim/support/scratch.h"

const struct rule message_truncated = {"message-truncated",
                                       "a message that is longer than its receive"};

enum { FEW_REQUESTS = 16 };

static bool is_truncation(int error)
{
    return UNLIKELY(error != MPI_SUCCESS) && error_class_of(error) == MPI_ERR_TRUNCATE;
}

static void report_message(const struct action *action, const char *message)
{
    const bool is_on_world = action->object == MPI_COMM_WORLD;
    FINDING(&message_truncated, .call = action->symbol->name, .site = action->site,
            .comm = is_on_world ? "MPI_COMM_WORLD" : NULL,
            .comm_rank = is_on_world ? comm_rank(MPI_COMM_WORLD) : -1, .argument = message,
            .value = "longer than the receive buffer",
            .expected = "a count and datatype that have room for it");
}

/* `status` has the envelope where the receive has left that open. It is NULL in a collective. */
static void report(const struct action *receive, mpi_status *status)
{
    const bool is_named = action_receives(receive->symbol);
    struct phrase message = phrase("%s", "a message");
    if (status && (is_named || receive->symbol->family == FAMILY_matched))
        message = phrase("the message from source %d with tag %d",
                         is_named && receive->source != MPI_ANY_SOURCE ? receive->source
                                                                       : *mpi_status_source(status),
                         is_named && receive->recvtag != MPI_ANY_TAG ? receive->recvtag
                                                                     : *mpi_status_tag(status));
    report_message(receive, message.text);
}

/* `status` is the call's own argument, or NULL if it has none. */
static int watch(struct call *call, const struct step *next, mpi_status **status)
{
    mpi_status own;
    struct action receive = {0};
    action_read(call, &receive);
    if (status && *status == MPI_STATUS_IGNORE)
        *status = &own;
    mpi_status *const filled = status ? *status : NULL;
    fatal_errors_defer();
    const int error = pass_on(call, next);
    if (is_truncation(fatal_errors_outcome(error)))
        report(&receive, filled);
    if (status && filled == &own)
        *status = MPI_STATUS_IGNORE;
    fatal_errors_resume();
    return error;
}

static int watch_receive(struct point_to_point_call *call, const struct step *next)
{
    return watch(&call->head, next, &call->status);
}

/* Open MPI cuts a short message from a rank to itself, and returns no error. */
static PER_THREAD struct action send_to_self;

static int watch_send(struct point_to_point_call *call, const struct step *next)
{
    struct comm_facts spare;
    const struct comm_facts *comm = mpi_layout.abi == ABI_OPEN_MPI && action_sends(call->symbol)
                                        ? comm_facts(call->comm, &spare)
                                        : NULL;
    if (LIKELY(!comm || comm->inter || call->dest != comm->rank))
        return pass_on(call, next);
    action_read(&call->head, &send_to_self);
    const int error = pass_on(call, next);
    send_to_self.symbol = NULL;
    return error;
}

void truncation_note_overrun(void)
{
    if (send_to_self.symbol)
        report_message(&send_to_self, PHRASE("the message from source %d with tag %d",
                                             send_to_self.dest, send_to_self.sendtag));
}

static int watch_matched(struct matched_call *call, const struct step *next)
{
    return watch(&call->head, next, &call->status);
}

static int watch_collective(struct call *call, const struct step *next)
{
    return watch(call, next, NULL);
}

static void report_request(const struct request_call *call, const struct mpi_request_cell *before,
                           int index, mpi_status *status)
{
    struct action receive;
    if (index < 0 || index >= request_count(call) ||
        !origin_of(mpi_request_load(before, (size_t)index), &receive))
        receive = (struct action){.symbol = call->symbol};
    report(&receive, status);
}

static void report_requests(const struct request_call *call, const struct mpi_request_cell *before,
                            int error)
{
    const unsigned function = call->symbol->function;
    if (function != CALL_Waitall && function != CALL_Testall && !call->outcount) {
        if (is_truncation(error))
            report_request(call, before, call->index ? *call->index : 0, call->status);
        return;
    }
    const int count = call->outcount ? *call->outcount : call->count;
    for (int i = 0; error_class_of(error) == MPI_ERR_IN_STATUS && i < count && i < call->count;
         i++) {
        mpi_status *const status = mpi_status_at(call->status, (size_t)i);
        if (is_truncation(*mpi_status_error(status)))
            report_request(call, before, call->outcount ? call->indices[i] : i, status);
    }
}

/* A failed request's handle is gone after the call, and only its status tells that it failed. */
static int watch_completion(struct request_call *call, const struct step *next)
{
    const int count = request_count(call);
    if (count <= 0 || (!call->status && MPI_STATUS_IGNORE))
        return pass_on(call, next);
    struct room {
        mpi_status status;
        mpi_request request;
    } few[FEW_REQUESTS];
    struct room *const room =
        count <= FEW_REQUESTS ? few : scratch_take((size_t)count * sizeof *room);
    if (!room)
        return pass_on(call, next);

    struct mpi_request_cell *const before = (void *)((mpi_status *)room + count);
    memcpy(before, call->requests, (size_t)count * mpi_handle_size());
    struct request_call seen = *call;
    if (call->status == MPI_STATUS_IGNORE)
        seen.status = call->status = &room->status;
    fatal_errors_defer();
    const int error = pass_on(call, next);
    if (UNLIKELY(fatal_errors_outcome(error) != MPI_SUCCESS))
        report_requests(&seen, before, fatal_errors_outcome(error));
    if (seen.status == &room->status)
        call->status = MPI_STATUS_IGNORE;
    if (room != few)
        scratch_give_back(room);
    fatal_errors_resume();
    return error;
}

const struct check truncation_check = {
    .api = API_MPI,
    .hooks = HOOKS(
        ON_FAMILY(point_to_point, watch_send), ON_FORMS(Recv, BLOCKING, watch_receive),
        ON_FORMS(Sendrecv, BLOCKING, watch_receive),
        ON_FORMS(Sendrecv_replace, BLOCKING, watch_receive),
        ON_FORMS(Mrecv, BLOCKING, watch_matched), ON_HEAD(collective, BLOCKING, watch_collective),
        ON_HEAD(reduce, BLOCKING, watch_collective), ON(Wait, watch_completion),
        ON(Waitall, watch_completion), ON(Waitany, watch_completion),
        ON(Waitsome, watch_completion), ON(Test, watch_completion), ON(Testall, watch_completion),
        ON(Testany, watch_completion), ON(Testsome, watch_completion)),
};
