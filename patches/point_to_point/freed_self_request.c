#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

#include <stdlib.h>

extern const struct fix freed_self_request;

/* A handle does not tell its communicator, so the requests on one of a single rank are marked. */
static const struct record_type marks[] = {
    {KIND_REQUEST, sizeof(struct record), .persistent = false},
    {KIND_REQUEST, sizeof(struct record), .persistent = true}};

struct kept {
    mpi_request request;
    struct kept *next;
};

static _Atomic(struct kept *) kept_requests;
static atomic_size_t kept_count, count_at_next_look;

static bool is_pending(mpi_request request)
{
    int complete = 1;
    mpi_Request_get_status(request, &complete, MPI_STATUS_IGNORE);
    return !complete;
}

static void keep(struct kept *kept)
{
    kept->next = kept_requests;
    while (!atomic_compare_exchange_weak(&kept_requests, &kept->next, kept))
        ;
}

static void let_go(bool of_pending_too)
{
    for (struct kept *next, *kept = atomic_exchange(&kept_requests, NULL); kept; kept = next) {
        next = kept->next;
        if (!of_pending_too && is_pending(kept->request)) {
            keep(kept);
            continue;
        }
        struct request_call call = {.symbol = &mpi_symbols[SYMBOL_Request_free % IDS_PER_API],
                                    .requests = (struct mpi_request_cell *)&kept->request};
        reissue(&call, &freed_self_request, CALL_Request_free, BLOCKING, false);
        free(kept);
        kept_count--;
    }
    count_at_next_look = 2 * kept_count; /* which spreads the cost of a look */
}

static int keep_while_pending(struct request_call *call, const struct step *next)
{
    mpi_request request = call->requests ? mpi_request_load(call->requests, 0) : NULL;
    const bool is_marked =
        record_find(&marks[false], request) || record_find(&marks[true], request);
    struct kept *kept = is_marked && is_pending(request) ? malloc(sizeof *kept) : NULL;
    if (!kept)
        return pass_on(call, next);
    fix_engage(&freed_self_request);
    if (kept_count++ > count_at_next_look)
        let_go(false);
    kept->request = request;
    keep(kept);
    mpi_request_store(call->requests, 0, MPI_REQUEST_NULL);
    return MPI_SUCCESS;
}

static int mark(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || comm_size(call->comm) != 1 || comm_is_inter(call->comm))
        return error;
    mpi_request request = mpi_request_load(call->request, 0);
    const bool persistent = call->symbol->form == PERSISTENT;
    if (persistent ? call->source != MPI_PROC_NULL && call->dest != MPI_PROC_NULL
                   : is_pending(request))
        record_add(&marks[persistent], request, &(struct record){0});
    return error;
}

/* A request refers to its communicator, and would keep that alive. */
static int before_comm_ends(struct comm_end_call *call, const struct step *next)
{
    let_go(false);
    return pass_on(call, next);
}

static void let_all_go(void)
{
    let_go(true);
}

#define ON_REQUESTS(name) ON_CALLS(name, NONBLOCKING | PERSISTENT, WITH_OTHER_COMM, mark)

const struct fix freed_self_request = {
    .id = "freed-self-request",
    .summary =
        "Freeing a pending send or receive on a communicator of one rank loses it or crashes",
    .cause = "On such a communicator, MPICH's ch4 device queues a request without taking a "
             "reference to it. MPI_Request_free then releases a request that is still in the "
             "queue.",
    .repair = "A request on such a communicator that is freed while pending is kept until it is "
              "complete. It is released at a later MPI_Request_free or MPI_Comm_free, or when MPI "
              "ends. Other requests are left alone.",
    .calls = "MPI_Request_free",
    .upstream = "https://github.com/pmodels/mpich/issues/5977",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .before_stop = let_all_go,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_REQUESTS(Send), ON_REQUESTS(Ssend), ON_REQUESTS(Rsend), ON_REQUESTS(Recv),
                   ON(Request_free, keep_while_pending), ON_FAMILY(comm_end, before_comm_ends)),
};
