/* Partitioned sends and receives, whose two sides may cut the message differently. */
#include "deep/families/families.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/message.h"
#include "deep/support/rounds.h"

#if HAS_MPI_4_CALLS

static int partitions_draw(const struct buffer *buffer)
{
    enum { MOST = 12 };
    int partitions = 1 + roll(buffer->name, MOST);
    while (buffer->count % partitions)
        partitions--;
    tell("%s has %d partitions", buffer->name, partitions);
    return partitions;
}

static void mark_ready(int partitions, MPI_Request request)
{
    static const char *const names[] = {"MPI_Pready", "MPI_Pready_list", "MPI_Pready_range"};
    int *order = dice_shuffle(&(struct dice){key_of("order", 0)}, partitions);
    const int way = roll("ready", COUNT_OF(names));
    tell("they are marked by %s", names[way]);
    for (int i = 0; way == 0 && i < partitions; i++)
        MPI_Pready(order[i], request);
    if (way == 1)
        MPI_Pready_list(partitions, order, request);
    else if (way == 2)
        MPI_Pready_range(0, partitions - 1, request);
}

static void await_arrival(int partitions, MPI_Request request)
{
    tell("MPI_Parrived is polled for each");
    for (int i = 0; i < partitions; i++)
        for (int has_arrived = false; !has_arrived; give_way())
            MPI_Parrived(request, i, &has_arrived);
    buffers_check();
}

static void run(const struct route *route)
{
    const struct message message = message_draw(route);
    const struct buffer *out = message.send, *in = message.receive;
    const int sent = partitions_draw(out), received = partitions_draw(in);
    MPI_Request requests[2];
    company_arrive();
    MPI_Psend_init(out->address, sent, out->count / sent, out->type, route->destination, route->tag,
                   route->team->comm, MPI_INFO_NULL, &requests[0]);
    MPI_Precv_init(in->address, received, in->count / received, in->type, route->source, route->tag,
                   route->team->comm, MPI_INFO_NULL, &requests[1]);
    for (int round = 0, repeats = repeats_draw(); round < repeats; round++) {
        message_fill(route, &message, data_key(round, 0));
        start(2, requests);
        mark_ready(sent, requests[0]);
        if (draws(FEATURE_COMPLETION, 60) && roll("arrival", 2))
            await_arrival(received, requests[1]);
        complete(2, requests, MPI_STATUSES_IGNORE);
        buffers_check();
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

#endif

void partitioned_case(void)
{
    form = FORM_PERSISTENT;
    case_needs(HAS_MPI_4_CALLS, "partitions");
    const struct motif *motif = motif_draw(SORT_ANY);
    if (!case_announce("MPI_Psend_init"))
        return;
    /* No library that we know takes MPI_PROC_NULL here. The standard allows it wherever a call
     * needs a source or a destination, and forbids only the wildcards for partitions. */
    const struct route route = route_draw(motif, true);
    MPI_4(run)(&route);
}
