/* Sends in each mode and form, and the receives and probes that match them. */
#include "deep/families/families.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/message.h"
#include "deep/support/rounds.h"

enum mode { STANDARD, BUFFERED, SYNCHRONOUS, READY };

/* The first two can be posted before the send. */
enum receipt { IRECV, RECV_INIT, RECV, PROBE, IPROBE, MPROBE, IMPROBE };

static const struct receipt_names {
    const char *receive, *probe;
} receipts[] = {
    [IRECV] = {"MPI_Irecv", NULL},
    [RECV_INIT] = {"MPI_Recv_init", NULL},
    [RECV] = {"MPI_Recv", NULL},
    [PROBE] = {"MPI_Recv", "MPI_Probe"},
    [IPROBE] = {"MPI_Irecv", "MPI_Iprobe"},
    [MPROBE] = {"MPI_Mrecv", "MPI_Mprobe"},
    [IMPROBE] = {"MPI_Imrecv", "MPI_Improbe"},
};

static struct traffic {
    enum mode mode;
    enum receipt receipt;
    bool receives_first;
    struct route route;
    int count;
    struct message messages[MOST_IN_FLIGHT];
    MPI_Request sends[MOST_IN_FLIGHT], receives[MOST_IN_FLIGHT];
    MPI_Status statuses[MOST_IN_FLIGHT];
} drawn;

#define SEND(Name, name, request, ...)                                     \
    (form == FORM_BLOCKING      ? SIZED(MPI_##Name, __VA_ARGS__)           \
     : form == FORM_NONBLOCKING ? SIZED(MPI_I##name, __VA_ARGS__, request) \
                                : SIZED(MPI_##Name##_init, __VA_ARGS__, request))

static void send_one(const struct buffer *out, MPI_Request *request)
{
    const int to = drawn.route.destination, tag = drawn.route.tag;
    MPI_Comm comm = drawn.route.team->comm;
    if (drawn.mode == STANDARD)
        SEND(Send, send, request, out->address, out->count, out->type, to, tag, comm);
    else if (drawn.mode == BUFFERED)
        SEND(Bsend, bsend, request, out->address, out->count, out->type, to, tag, comm);
    else if (drawn.mode == SYNCHRONOUS)
        SEND(Ssend, ssend, request, out->address, out->count, out->type, to, tag, comm);
    else
        SEND(Rsend, rsend, request, out->address, out->count, out->type, to, tag, comm);
}

static MPI_Message probe(const struct message *message)
{
    const int from = drawn.route.asked_source, tag = drawn.route.asked_tag;
    MPI_Comm comm = drawn.route.team->comm;
    MPI_Message matched = MPI_MESSAGE_NULL;
    MPI_Status status;
    journal_blame(receipts[drawn.receipt].probe);
    for (int is_found = drawn.receipt == PROBE || drawn.receipt == MPROBE; !is_found; give_way())
        if (drawn.receipt == IPROBE)
            MPI_Iprobe(from, tag, comm, &is_found, &status);
        else
            MPI_Improbe(from, tag, comm, &is_found, &matched, &status);
    if (drawn.receipt == PROBE)
        MPI_Probe(from, tag, comm, &status);
    else if (drawn.receipt == MPROBE)
        MPI_Mprobe(from, tag, comm, &matched, &status);
    message_check_status(&drawn.route, message, &status);
    journal_blame(NULL);
    return matched;
}

static void receive_one(const struct message *message, MPI_Request *request, MPI_Status *status)
{
    const struct buffer *in = message->receive;
    const int from = drawn.route.asked_source, tag = drawn.route.asked_tag;
    MPI_Comm comm = drawn.route.team->comm;
    MPI_Message matched = drawn.receipt >= PROBE ? probe(message) : MPI_MESSAGE_NULL;
    if (drawn.receipt == RECV_INIT)
        SIZED(MPI_Recv_init, in->address, in->count, in->type, from, tag, comm, request);
    else if (drawn.receipt == IRECV || drawn.receipt == IPROBE)
        SIZED(MPI_Irecv, in->address, in->count, in->type, from, tag, comm, request);
    else if (drawn.receipt == RECV || drawn.receipt == PROBE)
        SIZED(MPI_Recv, in->address, in->count, in->type, from, tag, comm, status);
    else if (drawn.receipt == MPROBE)
        SIZED(MPI_Mrecv, in->address, in->count, in->type, &matched, status);
    else
        SIZED(MPI_Imrecv, in->address, in->count, in->type, &matched, request);
}

static void send_all(void)
{
    for (int i = 0; i < drawn.count; i++)
        send_one(drawn.messages[i].send, &drawn.sends[i]);
}

static void receive_all(void)
{
    for (int i = 0; i < drawn.count; i++)
        receive_one(&drawn.messages[i], &drawn.receives[i], &drawn.statuses[i]);
}

static void begin_receives(void)
{
    if (drawn.receipt == RECV_INIT)
        start(drawn.count, drawn.receives);
    else
        receive_all();
}

/* No receive is posted before the barrier. */
static void check_synchronous(void)
{
    int is_done = false;
    if (drawn.route.destination != MPI_PROC_NULL)
        MPI_Request_get_status(drawn.sends[0], &is_done, MPI_STATUS_IGNORE);
    if (is_done)
        journal_write(ENTRY_WRONG, "a synchronous send is complete before its receive is posted");
    MPI_Barrier(drawn.route.team->comm);
}

static void free_all(MPI_Request *requests)
{
    for (int i = 0; i < drawn.count; i++)
        if (requests[i] != MPI_REQUEST_NULL)
            MPI_Request_free(&requests[i]);
}

static void run_round(bool frees_sends)
{
    if (drawn.receives_first)
        begin_receives();
    if (drawn.mode == READY)
        MPI_Barrier(drawn.route.team->comm);
    if (form == FORM_PERSISTENT)
        start(drawn.count, drawn.sends);
    else
        send_all();
    if (drawn.mode == SYNCHRONOUS && !drawn.receives_first)
        check_synchronous();
    if (frees_sends)
        free_all(drawn.sends);
    if (!drawn.receives_first)
        begin_receives();

    journal_blame(receipts[drawn.receipt].receive);
    if (drawn.receives[0] != MPI_REQUEST_NULL)
        complete(drawn.count, drawn.receives, drawn.statuses);
    for (int i = 0; i < drawn.count; i++) {
        journal_blame(receipts[drawn.receipt].receive);
        message_check_status(&drawn.route, &drawn.messages[i], &drawn.statuses[i]);
    }
    journal_blame(NULL);
    if (drawn.sends[0] != MPI_REQUEST_NULL)
        complete(drawn.count, drawn.sends, MPI_STATUSES_IGNORE);
    /* After this, every message has arrived, so that a freed send's buffer is ours again. */
    MPI_Barrier(drawn.route.team->comm);
    buffers_check();
}

/* Room for every round, since a library need not reuse it at once. */
static void attach_buffer(int repeats)
{
    int size = 0, one;
    for (int i = 0; i < drawn.count; i++) {
        const struct buffer *out = drawn.messages[i].send;
        MPI_Pack_size(out->count, out->type, drawn.route.team->comm, &one);
        size += repeats * (one + MPI_BSEND_OVERHEAD);
    }
    MPI_Buffer_attach(allocate((size_t)size), size);
}

static void draw_traffic(void)
{
    const bool must_be_posted =
        drawn.mode == READY || (form == FORM_BLOCKING && drawn.mode != BUFFERED);
    drawn.receipt = (enum receipt)roll("receipt", must_be_posted ? RECV : COUNT_OF(receipts));
    drawn.receives_first = must_be_posted || (drawn.receipt < RECV && roll("first", 2));
    tell("it is received by %s, %s the send has begun", receipts[drawn.receipt].receive,
         drawn.receives_first ? "before" : "after");
    if (receipts[drawn.receipt].probe)
        tell("%s finds it first", receipts[drawn.receipt].probe);
    drawn.count = in_flight_draw();
    for (int i = 0; i < drawn.count; i++) {
        drawn.messages[i] = message_draw(&drawn.route);
        drawn.sends[i] = drawn.receives[i] = MPI_REQUEST_NULL;
    }
}

void point_to_point_case(void)
{
    static const char *const names[] = {"Send", "Bsend", "Ssend", "Rsend"};
    static const enum mode modes[] = {STANDARD, STANDARD, BUFFERED, SYNCHRONOUS, READY};
    drawn = (struct traffic){.mode = PICK("mode", modes)};
    const char *name = form_draw(names[drawn.mode], FORM_PERSISTENT);
    form_draw_size();
    const struct motif *motif = motif_draw(SORT_ANY);
    if (!case_announce(name))
        return;
    drawn.route = route_draw(motif, false);
    draw_traffic();
    const int repeats = repeats_draw();
    const bool frees_sends = form != FORM_BLOCKING && draws(FEATURE_FREED_EARLY, 20);
    if (frees_sends)
        tell("the last requests of the sends are freed while they are active");
    if (drawn.mode == BUFFERED)
        attach_buffer(repeats);
    company_arrive();
    if (form == FORM_PERSISTENT)
        send_all();
    if (drawn.receipt == RECV_INIT)
        receive_all();

    for (int round = 0; round < repeats; round++) {
        for (int i = 0; i < drawn.count; i++)
            message_fill(&drawn.route, &drawn.messages[i], data_key(round, i));
        run_round(frees_sends && round + 1 == repeats);
    }
    free_all(drawn.sends);
    free_all(drawn.receives);
    if (drawn.mode == BUFFERED)
        MPI_Buffer_detach(&(void *){NULL}, &(int){0});
}
