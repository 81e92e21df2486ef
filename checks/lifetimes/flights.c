#include "checks/lifetimes/flights.h"

#include "checks/actions/origin.h"
#include "checks/arguments/buffers.h"
#include "checks/findings/call_site.h"
#include "checks/findings/caller.h"
#include "checks/findings/description.h"
#include "checks/lifetimes/contents.h"
#include "shim/catalogue/check.h"
#include "shim/catalogue/lifecycle.h"
#include "shim/mpi/attribute.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <search.h>

const struct rule request_pending = {"request-pending",
                                     "a request that is never completed or freed"};
const struct rule receives_overlap = {"receives-overlap",
                                      "a receive into bytes that another is still receiving into"};
const struct rule send_buffer_changed = {
    "send-buffer-changed", "a send buffer that was changed before the send completed"};

struct flight {
    struct record record;
    struct action action;
    bool is_active;
    bool holds_region; /* in `receives` */
    bool has_checksum;
    struct region region; /* bytes that it surely receives into */
    struct contents sent;
    uint64_t checksum;
};

/* A search tree of the flights that hold a region. No two of those overlap. */
static void *receives;
static pthread_mutex_t receives_lock = PTHREAD_MUTEX_INITIALIZER;

static int by_region(const void *left, const void *right)
{
    const struct region a = ((const struct flight *)left)->region;
    const struct region b = ((const struct flight *)right)->region;
    return (a.start >= b.end) - (a.end <= b.start);
}

/* Naming a site takes milliseconds, so the last name is kept. */
static void report_overlap(const struct action *action, const struct action *earlier)
{
    static _Thread_local struct {
        const char *site;
        struct phrase text;
    } last;
    if (last.site != earlier->site || !last.site) {
        struct call_site site;
        struct description description = {0};
        call_site_describe(earlier->site, earlier->symbol->name, &site);
        describe_site(&description, &site);
        last.site = earlier->site;
        last.text = phrase("still in use by the %s %s", earlier->symbol->name, description.place);
    }
    FINDING(&receives_overlap, .call = action->symbol->name, .argument = "the receive buffer",
            .value = last.text.text, .expected = "other memory, or a wait for that request first");
}

static void claim_region(struct flight *flight, bool holds)
{
    if (flight->region.start == flight->region.end)
        return;
    const int host_errno = errno;
    struct action earlier = {0};
    pthread_mutex_lock(&receives_lock);
    struct flight *const *found =
        holds ? tsearch(flight, &receives, by_region) : tfind(flight, &receives, by_region);
    flight->holds_region = found && *found == flight;
    if (found && *found != flight)
        earlier = (*found)->action;
    pthread_mutex_unlock(&receives_lock);
    if (earlier.symbol)
        report_overlap(&flight->action, &earlier);
    errno = host_errno;
}

static void release_region(struct flight *flight)
{
    if (!flight->holds_region)
        return;
    pthread_mutex_lock(&receives_lock);
    tdelete(flight, &receives, by_region);
    flight->holds_region = false;
    pthread_mutex_unlock(&receives_lock);
}

static int take_off(struct record *record)
{
    struct flight *const flight = (struct flight *)record;
    release_region(flight);
    flight->is_active = true;
    claim_region(flight, true);
    flight->has_checksum = contents_checksum(&flight->sent, &flight->checksum);
    return START_AS_USUAL;
}

static void land(struct record *record, mpi_status *status, bool is_final)
{
    struct flight *const flight = (struct flight *)record;
    uint64_t checksum;
    (void)status;
    release_region(flight);
    if (flight->has_checksum && contents_checksum(&flight->sent, &checksum) &&
        checksum != flight->checksum)
        FINDING(&send_buffer_changed, .call = flight->action.symbol->name,
                .site = flight->action.site, .argument = "the send buffer",
                .value = "changed when the send completes",
                .expected = "the same data until a wait or test has completed the request");
    flight->has_checksum = false;
    flight->is_active &= !is_final;
}

static void forget(struct record *record)
{
    struct flight *const flight = (struct flight *)record;
    release_region(flight);
    typemap_free(flight->sent.map);
}

static const struct record_type types[] = {
    {KIND_REQUEST, sizeof(struct flight), .free = forget, .complete = land},
    {KIND_REQUEST, sizeof(struct flight), .free = forget, .complete = land, .persistent = true,
     .start = take_off},
};

/* Of data with gaps, between which another's may lie, only the first byte is sure. */
static struct region sure_region(const struct point_to_point_call *call)
{
    struct type_facts spare;
    const bool receives_data =
        action_receives(call->symbol) && call->source != MPI_PROC_NULL && call->recvcount > 0;
    const struct type_facts *type = receives_data ? type_facts(call->recvtype, &spare) : NULL;
    if (!type)
        return (struct region){0};
    struct region region = region_of((uintptr_t)call->recvbuf, call->recvcount, type);
    if (!region.dense && region.start != region.end)
        region.end = region.start + 1;
    return region;
}

static struct contents sent_by(const struct point_to_point_call *call)
{
    struct type_facts spare;
    if (settings()->check != CHECK_COLLECTIVE || call->sendcount <= 0 ||
        call->dest == MPI_PROC_NULL || !type_facts(call->sendtype, &spare))
        return (struct contents){0};
    return (struct contents){call->sendbuf, call->sendcount, typemap_read(call->sendtype)};
}

static int watch_maker(struct call *call, const struct step *next)
{
    const bool is_persistent =
        call->symbol->form == PERSISTENT || call->symbol->family == FAMILY_partitioned;
    struct flight flight = {.action.site = caller_of(call).site};
    action_read(call, &flight.action);
    if (call->symbol->family == FAMILY_point_to_point) {
        flight.region = sure_region(AS(point_to_point, call));
        flight.sent = sent_by(AS(point_to_point, call));
    }
    const int error = pass_on(call, next);

    /* Some libraries give one ordinary handle to all operations that are complete at once. Its
     * record is then the last one's, and goes with the first wait. */
    mpi_request request = request_made(call, error);
    const struct record_type *type = &types[is_persistent];
    struct record *record = record_find(type, request);
    if (record)
        record_drop(record);
    record = request_is_void(request) ? NULL : record_add(type, request, &flight.record);
    if (!record)
        typemap_free(flight.sent.map);
    else if (!is_persistent)
        take_off(record);
    return error;
}

static int watch_receive(struct point_to_point_call *call, const struct step *next)
{
    if (request_records) {
        struct flight flight = {.action.symbol = call->symbol, .region = sure_region(call)};
        claim_region(&flight, false);
    }
    return pass_on(call, next);
}

/* The table would see the free too late, where a fix keeps the request until it is complete. */
static int watch_free(struct request_call *call, const struct step *next)
{
    for (size_t i = 0; call->requests && i < COUNT_OF(types); i++) {
        struct record *const record = record_find(&types[i], mpi_request_load(call->requests, 0));
        if (record)
            record_drop(record);
    }
    return pass_on(call, next);
}

/* For the visitors of record_each. */
static PER_THREAD struct {
    mpi_comm comm; /* NULL for all */
    const char *call;
    bool has_receive;
} search;

static void look_for_receive(struct record *record)
{
    const struct action *action = &((const struct flight *)record)->action;
    search.has_receive |= action->object == search.comm && action_receives(action->symbol);
}

bool flights_may_receive_on(mpi_comm comm)
{
    search.comm = comm;
    search.has_receive = false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        record_each(&types[i], look_for_receive);
    return search.has_receive;
}

static void report_if_pending(struct record *record)
{
    const struct flight *flight = (const struct flight *)record;
    if (search.comm && flight->action.object != search.comm)
        return;
    if (flight->is_active)
        FINDING(&request_pending, .call = flight->action.symbol->name, .site = flight->action.site,
                .argument = "its request", .value = PHRASE("still pending at %s", search.call),
                .expected = "a wait or test that completes it, or MPI_Request_free");
    if (!search.comm)
        record_drop(record);
}

static void report_pending(mpi_comm comm, const char *call)
{
    search.comm = comm;
    search.call = call;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        record_each(&types[i], report_if_pending);
}

/* MPI_Comm_free is no such end: the standard lets pending operations complete after it. */
static int watch_disconnect(struct comm_end_call *call, const struct step *next)
{
    if (call->comm && mpi_comm_load(call->comm, 0))
        report_pending(mpi_comm_load(call->comm, 0), call->symbol->name);
    return pass_on(call, next);
}

static int in_finalize(void *self, int keyval, void *value, void *state)
{
    (void)self, (void)keyval, (void)value, (void)state;
    if (!lifecycle_session())
        report_pending(NULL, "MPI_Finalize");
    return MPI_SUCCESS;
}

/* The program's own callbacks in MPI_Finalize may still complete requests. Ours runs after them. */
static void after_start(void)
{
    receives = NULL;
    if (world_exists())
        call_in_finalize((any_fn)in_finalize);
}

static void before_stop(void)
{
    if (!world_exists())
        report_pending(NULL, "MPI_Session_finalize");
}

const struct check flights_check = {
    .api = API_MPI,
    .after_start = after_start,
    .before_stop = before_stop,
    .hooks = HOOKS(ON_REQUEST_MAKERS(watch_maker), ON_FORMS(Recv, BLOCKING, watch_receive),
                   ON_FORMS(Sendrecv, BLOCKING, watch_receive),
                   ON_FORMS(Sendrecv_replace, BLOCKING, watch_receive),
                   ON(Request_free, watch_free), ON(Comm_disconnect, watch_disconnect)),
};
