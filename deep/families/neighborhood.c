/* The neighbourhood collectives, on grids, graphs and distributed graphs. */
#include "deep/families/families.h"
#include "deep/support/exchange.h"
#include "deep/support/rounds.h"
#include "deep/support/topology.h"

static const struct neighborhood {
    const char *name;
    bool is_gather;
    enum layout layout;
} neighborhoods[] = {
    {"Neighbor_allgather", true, LAYOUT_EVEN},   {"Neighbor_allgatherv", true, LAYOUT_VARIED},
    {"Neighbor_alltoall", false, LAYOUT_EVEN},   {"Neighbor_alltoallv", false, LAYOUT_VARIED},
    {"Neighbor_alltoallw", false, LAYOUT_TYPED},
};

static const struct neighborhood *drawn;
static const struct team *team;

static void call(const struct buffer *out, const struct buffer *in, MPI_Request *request)
{
    if (drawn->is_gather && drawn->layout == LAYOUT_EVEN)
        COLLECTIVE(Neighbor_allgather, neighbor_allgather, request, out->address, out->count,
                   out->type, in->address, in->count, in->type, team->comm);
    else if (drawn->is_gather)
        COLLECTIVE(Neighbor_allgatherv, neighbor_allgatherv, request, out->address, out->count,
                   out->type, in->address, in->counts, in->displacements, in->type, team->comm);
    else if (drawn->layout == LAYOUT_EVEN)
        COLLECTIVE(Neighbor_alltoall, neighbor_alltoall, request, out->address, out->count,
                   out->type, in->address, in->count, in->type, team->comm);
    else if (drawn->layout == LAYOUT_VARIED)
        COLLECTIVE(Neighbor_alltoallv, neighbor_alltoallv, request, out->address, out->counts,
                   out->displacements, out->type, in->address, in->counts, in->displacements,
                   in->type, team->comm);
    else
        COLLECTIVE(Neighbor_alltoallw, neighbor_alltoallw, request, out->address, out->counts,
                   out->byte_displacements, out->types, in->address, in->counts,
                   in->byte_displacements, in->types, team->comm);
}

/* `edge` tells apart the edges from one rank to another. */
static uint64_t label_of(int from, int to, int edge)
{
    if (from == MPI_PROC_NULL || to == MPI_PROC_NULL)
        return LABEL_OF_NOBODY;
    return drawn->is_gather ? label_between(from, from, false)
                            : label_between(from, edge * world_size + to, false);
}

/* What a rank sends in the negative direction, its neighbour receives from the positive one.
 * MPI-4.1 says so in its example of a periodic dimension of size 1 or 2. */
static void plan_grid(struct exchange *exchange)
{
    const struct grid grid = grid_draw(team->size);
    team = team_replace(grid_create(&grid, team->comm));
    exchange->sent = parcels_make(2 * grid.axes);
    exchange->received = parcels_make(2 * grid.axes);
    for (int edge = 0; edge < 2 * grid.axes; edge++) {
        const int other = grid_step(&grid, team->rank, edge / 2, edge % 2 ? 1 : -1);
        exchange->sent.labels[edge] = label_of(team->rank, other, edge);
        exchange->received.labels[edge] = label_of(other, team->rank, edge ^ 1);
    }
}

/* Repeated edges match in the order of the lists, as messages do. */
static struct parcels parcels_along(struct ranks ranks, bool are_sources)
{
    const struct parcels parcels = parcels_make(ranks.count);
    int *seen = NEW(int, team->size);
    for (int i = 0; i < ranks.count; i++) {
        const int other = ranks.at[i], edge = seen[other]++;
        parcels.labels[i] =
            are_sources ? label_of(other, team->rank, edge) : label_of(team->rank, other, edge);
    }
    return parcels;
}

static void plan_graph(struct exchange *exchange, bool is_distributed)
{
    const struct graph graph = {key_of("graph", 0), team->size, !is_distributed};
    const struct ranks sources = graph_sources(&graph, team->rank);
    const struct ranks destinations = graph_destinations(&graph, team->rank);
    tell("the topology is from %s",
         is_distributed ? "MPI_Dist_graph_create_adjacent" : "MPI_Graph_create");
    tell("the sources are %s and the destinations %s", list_of(sources.at, sources.count),
         list_of(destinations.at, destinations.count));
    MPI_Comm comm;
    if (is_distributed) {
        const int *weights = NEW(int, sources.count + destinations.count);
        MPI_Dist_graph_create_adjacent(team->comm, sources.count, sources.at, weights,
                                       destinations.count, destinations.at, weights, MPI_INFO_NULL,
                                       false, &comm);
    } else {
        const struct adjacency adjacency = graph_adjacency(&graph);
        MPI_Graph_create(team->comm, graph.nodes, adjacency.ends, adjacency.edges, false, &comm);
    }
    team = team_replace(comm);
    exchange->sent = parcels_along(destinations, false);
    exchange->received = parcels_along(sources, true);
}

void neighborhood_case(void)
{
    drawn = &PICK("call", neighborhoods);
    const char *name = rounds_draw_form(drawn->name);
    struct exchange exchange = {
        .motif = motif_draw(SORT_ANY),
        .send_layout = drawn->is_gather ? LAYOUT_EVEN : drawn->layout,
        .receive_layout = drawn->layout,
        .call = call,
    };
    if (!case_announce(name))
        return;
    team = team_draw(false);
    exchange.amount = amount_draw(exchange.motif, 2 * MOST_AXES + world_size, 25);
    const int topology = roll("topology", 6);
    if (topology < 3)
        plan_grid(&exchange);
    else
        plan_graph(&exchange, topology > 3);
    if (drawn->is_gather) {
        exchange.sent = parcels_make(1);
        exchange.sent.labels[0] = label_of(team->rank, team->rank, 0);
    }
    exchange_run(&exchange);
}
