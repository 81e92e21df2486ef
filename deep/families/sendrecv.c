/* A send and a receive in one call. */
#include "deep/families/families.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/message.h"
#include "deep/support/rounds.h"

static void call(const struct route *route, const struct message *message, MPI_Request *request,
                 MPI_Status *status)
{
    const struct buffer *out = message->send, *in = message->receive;
    const int to = route->destination, from = route->asked_source;
    MPI_Comm comm = route->team->comm;
    if (out == in && form == FORM_BLOCKING)
        SIZED(MPI_Sendrecv_replace, in->address, in->count, in->type, to, route->tag, from,
              route->asked_tag, comm, status);
    else if (out == in)
        SIZED_AS(MPI_4(MPI_Isendrecv_replace), in->address, in->count, in->type, to, route->tag,
                 from, route->asked_tag, comm, request);
    else if (form == FORM_BLOCKING)
        SIZED(MPI_Sendrecv, out->address, out->count, out->type, to, route->tag, in->address,
              in->count, in->type, from, route->asked_tag, comm, status);
    else
        SIZED_AS(MPI_4(MPI_Isendrecv), out->address, out->count, out->type, to, route->tag,
                 in->address, in->count, in->type, from, route->asked_tag, comm, request);
}

void sendrecv_case(void)
{
    const bool replaces = roll("replace", 2);
    const char *name = form_draw(replaces ? "Sendrecv_replace" : "Sendrecv", FORM_NONBLOCKING);
    case_needs(form == FORM_BLOCKING || HAS_MPI_4_CALLS, "MPI_Isendrecv");
    form_draw_size();
    const struct motif *motif = motif_draw(SORT_ANY);
    if (!case_announce(name))
        return;
    const struct route route = route_draw(motif, replaces);
    struct message message;
    if (replaces)
        message.send = message.receive =
            buffer_draw((struct buffer_wish){.name = "the buffer", motif, .amount = route.amount});
    else
        message = message_draw(&route);
    company_arrive();

    for (int round = 0, repeats = repeats_draw(); round < repeats; round++) {
        MPI_Request request = MPI_REQUEST_NULL;
        MPI_Status status;
        message_fill(&route, &message, data_key(round, 0));
        call(&route, &message, &request, &status);
        /* The standard does not say in so many words what the status of MPI_Isendrecv holds. */
        if (form == FORM_BLOCKING)
            message_check_status(&route, &message, &status);
        else
            complete(1, &request, MPI_STATUSES_IGNORE);
        buffers_check();
    }
}
