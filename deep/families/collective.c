/* The collectives that move data. */
#include "deep/families/families.h"
#include "deep/support/exchange.h"
#include "deep/support/guard.h"
#include "deep/support/rounds.h"
#include "deep/support/team.h"

enum pattern { BARRIER, BCAST, GATHER, SCATTER, ALLGATHER, ALLTOALL };

/* The call with the most arguments has the most ways to go wrong, and is drawn most often. */
static const struct collective {
    const char *name;
    enum pattern pattern;
    enum layout layout;
} collectives[] = {
    {"Barrier", BARRIER, LAYOUT_EVEN},     {"Bcast", BCAST, LAYOUT_EVEN},
    {"Gather", GATHER, LAYOUT_EVEN},       {"Gatherv", GATHER, LAYOUT_VARIED},
    {"Scatter", SCATTER, LAYOUT_EVEN},     {"Scatterv", SCATTER, LAYOUT_VARIED},
    {"Allgather", ALLGATHER, LAYOUT_EVEN}, {"Allgatherv", ALLGATHER, LAYOUT_VARIED},
    {"Alltoall", ALLTOALL, LAYOUT_EVEN},   {"Alltoallv", ALLTOALL, LAYOUT_VARIED},
    {"Alltoallw", ALLTOALL, LAYOUT_TYPED}, {"Alltoallw", ALLTOALL, LAYOUT_TYPED},
    {"Alltoallw", ALLTOALL, LAYOUT_TYPED},
};

static const struct collective *drawn;
static const struct team *team;
static struct root root;

static void barrier(MPI_Request *request)
{
    if (form == FORM_BLOCKING)
        MPI_Barrier(team->comm);
    else if (form == FORM_NONBLOCKING)
        MPI_Ibarrier(team->comm, request);
    else
        PERSISTENT(Barrier)(team->comm, MPI_INFO_NULL, request);
}

static void call_even(const struct buffer *out, const struct buffer *in, MPI_Request *request)
{
    const struct buffer *only = root.is_here ? out : in;
    switch (drawn->pattern) {
    case BARRIER:
        barrier(request);
        break;
    case BCAST:
        COLLECTIVE(Bcast, bcast, request, only->address, only->count,
                   only == &buffer_absent ? MPI_BYTE : only->type, root.argument, team->comm);
        break;
    case GATHER:
        COLLECTIVE(Gather, gather, request, out->address, out->count, out->type, in->address,
                   in->count, in->type, root.argument, team->comm);
        break;
    case SCATTER:
        COLLECTIVE(Scatter, scatter, request, out->address, out->count, out->type, in->address,
                   in->count, in->type, root.argument, team->comm);
        break;
    case ALLGATHER:
        COLLECTIVE(Allgather, allgather, request, out->address, out->count, out->type, in->address,
                   in->count, in->type, team->comm);
        break;
    case ALLTOALL:
        COLLECTIVE(Alltoall, alltoall, request, out->address, out->count, out->type, in->address,
                   in->count, in->type, team->comm);
        break;
    }
}

static void call_varied(const struct buffer *out, const struct buffer *in, MPI_Request *request)
{
    if (drawn->pattern == GATHER)
        COLLECTIVE(Gatherv, gatherv, request, out->address, out->count, out->type, in->address,
                   in->counts, in->displacements, in->type, root.argument, team->comm);
    else if (drawn->pattern == SCATTER)
        COLLECTIVE(Scatterv, scatterv, request, out->address, out->counts, out->displacements,
                   out->type, in->address, in->count, in->type, root.argument, team->comm);
    else if (drawn->pattern == ALLGATHER)
        COLLECTIVE(Allgatherv, allgatherv, request, out->address, out->count, out->type,
                   in->address, in->counts, in->displacements, in->type, team->comm);
    else if (drawn->layout == LAYOUT_VARIED)
        COLLECTIVE(Alltoallv, alltoallv, request, out->address, out->counts, out->displacements,
                   out->type, in->address, in->counts, in->displacements, in->type, team->comm);
    else
        COLLECTIVE(Alltoallw, alltoallw, request, out->address, out->counts, out->displacements,
                   out->types, in->address, in->counts, in->displacements, in->types, team->comm);
}

static struct parcels one_parcel(int id)
{
    const struct parcels parcels = parcels_make(1);
    parcels.labels[0] = label_between(id, id, false);
    return parcels;
}

static struct parcels parcel_for_each_peer(void)
{
    const struct parcels parcels = parcels_make(team->peers);
    for (int peer = 0; peer < team->peers; peer++)
        parcels.labels[peer] = one_parcel(team_peer_id(team, peer)).labels[0];
    return parcels;
}

static void plan_alltoall(struct exchange *exchange, bool is_in_place)
{
    exchange->sent = parcels_make(team->peers);
    exchange->received = parcels_make(team->peers);
    for (int peer = 0; peer < team->peers; peer++) {
        const int own = team_own_id(team), other = team_peer_id(team, peer);
        exchange->sent.labels[peer] = label_between(own, other, is_in_place);
        exchange->received.labels[peer] = label_between(other, own, is_in_place);
    }
    exchange->send_layout = exchange->receive_layout = drawn->layout;
    exchange->own_block = 0;
}

static void plan(struct exchange *exchange)
{
    const enum pattern pattern = drawn->pattern;
    const struct parcels none = {.count = ABSENT}, own = one_parcel(team_own_id(team));
    const bool has_root = pattern == BCAST || pattern == GATHER || pattern == SCATTER;
    if (has_root)
        root = team_draw_root(team);
    const bool is_in_place = pattern > BCAST && !team->is_inter &&
                             draws(FEATURE_IN_PLACE, pattern == ALLTOALL ? 50 : 30) &&
                             (!has_root || root.is_here);
    if (is_in_place)
        exchange->place = pattern == SCATTER ? PLACE_IN_SENT : PLACE_IN_RECEIVED;
    exchange->own_block = team->rank;
    exchange->sent = exchange->received = none;

    switch (pattern) {
    case BARRIER:
        break;
    case BCAST:
        if (root.is_here)
            exchange->sent = one_parcel(0);
        else if (root.is_served)
            exchange->received = one_parcel(0);
        break;
    case GATHER:
        exchange->sent = root.is_served ? own : none;
        exchange->received = root.is_here ? parcel_for_each_peer() : none;
        exchange->receive_layout = drawn->layout;
        break;
    case SCATTER:
        exchange->sent = root.is_here ? parcel_for_each_peer() : none;
        exchange->received = root.is_served ? own : none;
        exchange->send_layout = drawn->layout;
        break;
    case ALLGATHER:
        exchange->sent = own;
        exchange->received = parcel_for_each_peer();
        exchange->receive_layout = drawn->layout;
        break;
    case ALLTOALL:
        plan_alltoall(exchange, is_in_place);
        break;
    }
}

static int draw_amount(const struct motif *motif)
{
    enum { MATRIX_CELLS = 32768 };
    /* MPI_Alltoallw is what transposes a large matrix. */
    if (drawn->layout == LAYOUT_TYPED && roll("matrix", 2) && draws(FEATURE_SIZE, 45)) {
        guard_allow(SECONDS_FOR_LARGE_DATA);
        return MATRIX_CELLS / world_size / 4 * 4;
    }
    return amount_draw(motif, drawn->pattern == BCAST ? 1 : world_size, 30);
}

void collective_case(void)
{
    drawn = &PICK("call", collectives);
    const char *name = rounds_draw_form(drawn->name);
    struct exchange exchange = {
        .motif = motif_draw(SORT_ANY),
        .call = drawn->layout == LAYOUT_EVEN ? call_even : call_varied,
    };
    if (!case_announce(name))
        return;
    team = team_draw(true);
    exchange.amount = draw_amount(exchange.motif);
    plan(&exchange);
    exchange_run(&exchange);
}
