/* The arguments of sends and receives. With MPI_PROC_NULL for a peer nothing moves, and the rest of
 * that direction is not judged. */
#include "checks/arguments/buffers.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/communicator.h"

/* INT_MAX in a session, which has no MPI_COMM_WORLD to ask. */
static int largest_tag = INT_MAX;

static void learn_largest_tag(void)
{
    const int *value = NULL;
    int found = 0;
    if (world_exists())
        mpi_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, (void *)&value, &found);
    if (found)
        largest_tag = *value;
}

/* One direction of a call. */
struct message {
    const void *address;
    mpi_count count;
    mpi_type type;
    int peer, tag;
    bool incoming;
    bool one_of_two; /* its arguments then have send or recv in their names */
};

static void report_peer(const struct subject *subject, int peer, bool incoming)
{
    misuse(subject, &peer_out_of_range, incoming ? "source" : "dest", rank_phrase(peer).text,
           PHRASE("0 to %d%s or MPI_PROC_NULL", subject->facts->peers - 1,
                  incoming ? ", MPI_ANY_SOURCE" : ""));
}

static void report_tag(const struct subject *subject, int tag, bool incoming, bool one_of_two)
{
    const char *long_name = incoming ? "recvtag" : "sendtag";
    misuse(subject, &tag_out_of_range, one_of_two ? long_name : "tag",
           PHRASE("%d%s", tag, tag == MPI_ANY_TAG ? " (MPI_ANY_TAG)" : ""),
           PHRASE("0 to %d%s", largest_tag, incoming ? " or MPI_ANY_TAG" : ""));
}

__attribute__((always_inline)) static inline struct region
judge_message(const struct subject *subject, struct message message,
              const struct buffer_names *names)
{
    if (message.peer < 0 || message.peer >= subject->facts->peers) {
        if (message.peer == MPI_PROC_NULL)
            return (struct region){0};
        if (!message.incoming || message.peer != MPI_ANY_SOURCE)
            report_peer(subject, message.peer, message.incoming);
    }
    if ((message.tag < 0 || message.tag > largest_tag) &&
        (!message.incoming || message.tag != MPI_ANY_TAG))
        report_tag(subject, message.tag, message.incoming, message.one_of_two);
    if (message.count != 0 && is_in_place(subject, names, message.address, NEVER, 0))
        return (struct region){0};
    return judge_buffer(subject, names, message.address, message.count, message.type, 1);
}

static struct message outgoing(const struct point_to_point_call *call, bool one_of_two)
{
    return (struct message){call->sendbuf, call->sendcount, call->sendtype, call->dest,
                            call->sendtag, false,           one_of_two};
}

static struct message incoming(const struct point_to_point_call *call, bool one_of_two)
{
    return (struct message){call->recvbuf, call->recvcount, call->recvtype,
                            call->source,  call->recvtag,   true,
                            one_of_two};
}

static void judge_replacement(const struct subject *subject, const struct point_to_point_call *call)
{
    /* The one buffer is judged once. */
    const mpi_count count = call->source == MPI_PROC_NULL ? call->recvcount : 0;
    const struct message sent = {call->recvbuf, count, call->recvtype, call->dest, call->sendtag,
                                 false,         true};
    judge_message(subject, sent, &only_buffer_names);
    judge_message(subject, incoming(call, true), &only_buffer_names);
}

static void judge(const struct point_to_point_call *call)
{
    struct subject subject;
    struct comm_facts spare;
    if (!subject_of(&subject, call->symbol, call->comm, &spare))
        return;
    switch (call->symbol->function) {
    case CALL_Recv:
        judge_message(&subject, incoming(call, false), &only_buffer_names);
        break;
    case CALL_Sendrecv: {
        const struct region sent = judge_message(&subject, outgoing(call, true), &send_names);
        judge_overlap(&subject, sent, judge_message(&subject, incoming(call, true), &receive_names),
                      "separate buffers, or MPI_Sendrecv_replace");
        break;
    }
    case CALL_Sendrecv_replace:
        judge_replacement(&subject, call);
        break;
    default:
        judge_message(&subject, outgoing(call, false), &only_buffer_names);
        break;
    }
}

static int watch(struct point_to_point_call *call, const struct step *next)
{
    judge(call);
    return pass_on(call, next);
}

const struct check point_to_point_arguments_check = {
    .api = API_MPI,
    .after_start = learn_largest_tag,
    .hooks = HOOKS(ON_FAMILY(point_to_point, watch)),
};
