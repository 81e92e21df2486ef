#include "deep/support/message.h"

static int rank_or_nobody(int rank, int size)
{
    return rank >= 0 && rank < size ? rank : MPI_PROC_NULL;
}

struct route route_draw(const struct motif *motif, bool is_exact)
{
    enum { LEAST_TAG_BOUND = 32767 };
    const struct team *team = team_draw(true);
    struct route route = {team, .tag = roll("tag", LEAST_TAG_BOUND + 1), .motif = motif};
    const int shift =
        team->size > 1 && roll("to itself", 8) ? 1 + roll("shift", team->size - 1) : 0;
    if (team->is_inter) {
        route.destination = route.source = rank_or_nobody(team->rank, team->peers);
    } else if (draws(FEATURE_PROC_NULL, 20)) {
        const int steps = roll("alone", 3) ? shift + !shift : team->size;
        route.destination = rank_or_nobody(team->rank + steps, team->size);
        route.source = rank_or_nobody(team->rank - steps, team->size);
    } else {
        route.destination = (team->rank + shift) % team->size;
        route.source = (team->rank + team->size - shift) % team->size;
    }
    const bool any_source = !is_exact && route.source != MPI_PROC_NULL && !roll("any source", 4);
    const bool any_tag = !is_exact && !roll("any tag", 4);
    route.asked_source = any_source ? MPI_ANY_SOURCE : route.source;
    route.asked_tag = any_tag ? MPI_ANY_TAG : route.tag;
    route.amount = amount_draw(motif, 1 + world_size / 4, 45);
    route.room = route.amount;
    if (!is_exact && draws(FEATURE_SPARE_ROOM, 30))
        route.room += roll("twice the room", 2) ? route.amount : 1 + roll("room", 12);

    tell("the destination is %s, and the source %s%s%s",
         route.destination == MPI_PROC_NULL ? "MPI_PROC_NULL" : text_of("%d", route.destination),
         route.source == MPI_PROC_NULL ? "MPI_PROC_NULL" : text_of("%d", route.source),
         any_source ? ", as MPI_ANY_SOURCE" : "", any_tag ? ", with MPI_ANY_TAG" : "");
    return route;
}

struct message message_draw(const struct route *route)
{
    struct message message;
    message.send = buffer_draw(
        (struct buffer_wish){.name = "the send buffer", route->motif, .amount = route->amount});
    message.receive = buffer_draw(
        (struct buffer_wish){.name = "the receive buffer", route->motif, .amount = route->room});
    return message;
}

void message_fill(const struct route *route, const struct message *message, uint64_t key)
{
    const struct data own = {.key = mix(key, (uint64_t)team_own_id(route->team))};
    const struct data other = {.key = mix(key, (uint64_t)team_peer_id(route->team, route->source))};
    buffer_clear(message->receive);
    buffer_put(message->send, 0, route->amount, own);
    if (route->source != MPI_PROC_NULL)
        buffer_expect(message->receive, 0, route->amount, other);
}

void message_check_status(const struct route *route, const struct message *message,
                          const MPI_Status *status)
{
    const bool is_empty = route->source == MPI_PROC_NULL;
    expect("the status's source", status->MPI_SOURCE, route->source);
    expect("the status's tag", status->MPI_TAG, is_empty ? MPI_ANY_TAG : route->tag);
    status_check_amount(status, message->receive->blocks->type, is_empty ? 0 : route->amount);
}

void status_check_amount(const MPI_Status *status, const struct type *type, long amount)
{
    const long elements = amount * type->motif->length;
    int count;
    MPI_Get_count(status, type->handle, &count);
    if (!expect("the status's count", count,
                elements % type->length ? MPI_UNDEFINED : elements / type->length))
        return;
    /* MPICH often aborts in MPI_Get_elements, which would hide the rest of the case. */
    if (roll("elements", 4))
        return;
    /* The libraries disagree on whether a pair is one element or two. */
    for (int i = 0; i < type->motif->length; i++)
        if (type->motif->elements[i]->sort == SORT_PAIR)
            return;
    journal_blame("MPI_Get_elements");
    MPI_Get_elements(status, type->handle, &count);
    expect("the status's number of elements", count, elements);
    journal_blame(NULL);
}
