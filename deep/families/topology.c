/* Making topologies, and asking about them. */
#include "deep/support/topology.h"
#include "deep/families/families.h"
#include "deep/support/guard.h"

static int size_of(MPI_Comm comm)
{
    int size = 0;
    if (comm != MPI_COMM_NULL)
        MPI_Comm_size(comm, &size);
    return size;
}

static void release(MPI_Comm comm)
{
    if (comm != MPI_COMM_NULL)
        MPI_Comm_free(&comm);
}

/* A topology may have fewer nodes than its parent has ranks. */
static int nodes_draw(const struct team *team)
{
    return draws(FEATURE_SPARE_ROOM, 60) ? 1 + roll("nodes", team->size) : team->size;
}

static void cart_create(const struct team *team)
{
    const struct grid grid = grid_draw(nodes_draw(team));
    MPI_Comm comm = grid_create(&grid, team->comm);
    const bool is_inside = team->rank < grid.nodes;
    if (expect("the grid's size", size_of(comm), is_inside ? grid.nodes : 0) && is_inside) {
        int coordinates[MOST_AXES], source, destination, rank;
        const int steps = roll("steps", 7) - 3;
        MPI_Cart_coords(comm, team->rank, grid.axes, coordinates);
        for (int axis = 0; axis < grid.axes; axis++) {
            expect("a coordinate", coordinates[axis], grid_coordinate(&grid, team->rank, axis));
            MPI_Cart_shift(comm, axis, steps, &source, &destination);
            expect("a shift's source", source, grid_step(&grid, team->rank, axis, -steps));
            expect("a shift's destination", destination, grid_step(&grid, team->rank, axis, steps));
            coordinates[axis] += grid.periods[axis] ? steps * grid.sizes[axis] : 0;
        }
        MPI_Cart_rank(comm, coordinates, &rank);
        expect("the result of MPI_Cart_rank", rank, team->rank);
    }
    release(comm);
}

static void cart_sub(const struct team *team)
{
    const struct grid grid = grid_draw(team->size);
    int kept[MOST_AXES], size = 1, rank = 0, got;
    for (int axis = 0; axis < grid.axes; axis++)
        if ((kept[axis] = roll_for("kept", (uint64_t)axis, 3) != 0)) {
            size *= grid.sizes[axis];
            rank = rank * grid.sizes[axis] + grid_coordinate(&grid, team->rank, axis);
        }
    tell("the dimensions that remain are %s", list_of(kept, grid.axes));
    MPI_Comm whole = grid_create(&grid, team->comm), part;
    MPI_Cart_sub(whole, kept, &part);
    if (expect("the subgrid's size", size_of(part), size)) {
        MPI_Comm_rank(part, &got);
        expect("the rank in the subgrid", got, rank);
    }
    release(part);
    release(whole);
}

/* The library may choose any placement, so long as each node gets one process. */
static void check_placement(const struct team *team, int nodes, int place)
{
    int *places = NEW(int, team->size), placed = 0;
    bool *is_taken = NEW(bool, nodes);
    MPI_Allgather(&place, 1, MPI_INT, places, 1, MPI_INT, team->comm);
    for (int i = 0; i < team->size; i++) {
        placed += places[i] != MPI_UNDEFINED;
        if (places[i] >= 0 && places[i] < nodes)
            is_taken[places[i]] = true;
    }
    expect("the number of processes with a new rank", placed, nodes);
    for (int node = 0; node < nodes; node++)
        expect("whether a node has a process", is_taken[node], true);
}

static void cart_map(const struct team *team)
{
    const struct grid grid = grid_draw(nodes_draw(team));
    int place;
    MPI_Cart_map(team->comm, grid.axes, grid.sizes, grid.periods, &place);
    check_placement(team, grid.nodes, place);
}

static struct adjacency adjacency_draw(const struct graph *graph)
{
    const struct adjacency adjacency = graph_adjacency(graph);
    tell("the graph has the index %s and the edges %s", list_of(adjacency.ends, graph->nodes),
         list_of(adjacency.edges, adjacency.ends[graph->nodes - 1]));
    return adjacency;
}

static void graph_map(const struct team *team)
{
    const struct graph graph = {key_of("graph", 0), nodes_draw(team), true};
    const struct adjacency adjacency = adjacency_draw(&graph);
    int place;
    MPI_Graph_map(team->comm, graph.nodes, adjacency.ends, adjacency.edges, &place);
    check_placement(team, graph.nodes, place);
}

static void graph_create(const struct team *team)
{
    const struct graph graph = {key_of("graph", 0), nodes_draw(team), roll("symmetric", 2)};
    const struct adjacency adjacency = adjacency_draw(&graph);
    MPI_Comm comm;
    MPI_Graph_create(team->comm, graph.nodes, adjacency.ends, adjacency.edges, false, &comm);
    expect("the graph's size", size_of(comm), team->rank < graph.nodes ? graph.nodes : 0);
    for (int node = 0; comm != MPI_COMM_NULL && node < graph.nodes; node++) {
        const struct ranks wanted = graph_destinations(&graph, node);
        int count, *got = NEW(int, wanted.count);
        MPI_Graph_neighbors_count(comm, node, &count);
        expect("a node's number of neighbours", count, wanted.count);
        MPI_Graph_neighbors(comm, node, wanted.count, got);
        for (int i = 0; i < wanted.count; i++)
            expect("a neighbour", got[i], wanted.at[i]);
    }
    release(comm);
}

/* MPI_Dist_graph_create may list the neighbours in any order. */
static void check_neighbours(const char *what, const int *got, struct ranks wanted, int nodes)
{
    int *surplus = NEW(int, nodes);
    for (int i = 0; i < wanted.count; i++) {
        surplus[wanted.at[i]]--;
        if (got[i] >= 0 && got[i] < nodes)
            surplus[got[i]]++;
    }
    for (int node = 0; node < nodes; node++)
        expect(what, surplus[node], 0);
}

static void make_distributed_graph(const struct team *team, const struct graph *graph)
{
    const int described = (team->rank + roll("described", 2)) % team->size;
    const struct ranks given = graph_destinations(graph, described);
    const struct ranks sources = graph_sources(graph, team->rank);
    const struct ranks destinations = graph_destinations(graph, team->rank);
    int *weights = NEW(int, given.count + sources.count + destinations.count);
    int in, out, is_weighted;
    MPI_Comm comm;
    MPI_Dist_graph_create(team->comm, 1, &described, &given.count, given.at, weights, MPI_INFO_NULL,
                          false, &comm);
    MPI_Dist_graph_neighbors_count(comm, &in, &out, &is_weighted);
    if (expect("the in-degree", in, sources.count) &&
        expect("the out-degree", out, destinations.count)) {
        int *got = NEW(int, in + out);
        MPI_Dist_graph_neighbors(comm, in, got, weights, out, got + in, weights + in);
        check_neighbours("the surplus of a source", got, sources, graph->nodes);
        check_neighbours("the surplus of a destination", got + in, destinations, graph->nodes);
    }
    release(comm);
    guard_renew();
}

static void dist_graph_create(const struct team *team)
{
    const int count = draws(FEATURE_REPEATS, 60) ? 2 + roll("graphs", 320 / (world_size + 4)) : 1;
    tell("%d random graphs are made and freed in turn", count);
    for (int i = 0; i < count; i++)
        make_distributed_graph(team,
                               &(struct graph){key_of("graph", (uint64_t)i), team->size, false});
}

/* Among the ways to factor `nodes` into so many falling sizes, none above `most`. */
static int largest_last_size(int nodes, int axes, int most)
{
    int best = axes == 1 && nodes <= most ? nodes : 0;
    for (int size = 1; axes > 1 && size <= most && size <= nodes; size++) {
        const int last = nodes % size ? 0 : largest_last_size(nodes / size, axes - 1, size);
        best = last > best ? last : best;
    }
    return best;
}

/* "As close to each other as possible" has several readings. Sizes are wrong in all of them if
 * others have both a smaller largest size and a larger smallest one. */
static void dims_create(const struct team *team)
{
    (void)team;
    int nodes = 1, sizes[MOST_AXES] = {0}, product = 1;
    const int axes = 2 + roll("axes", MOST_AXES - 1);
    for (uint64_t i = 0; i < 4; i++)
        nodes *= 1 + roll_for("factor", i, 9);
    MPI_Dims_create(nodes, axes, sizes);
    tell("%d nodes in %d dimensions get the sizes %s", nodes, axes, list_of(sizes, axes));
    for (int axis = 0; axis < axes; product *= sizes[axis++])
        expect("whether the sizes fall", !axis || sizes[axis] <= sizes[axis - 1], true);
    if (expect("the product of the sizes", product, nodes) &&
        largest_last_size(nodes, axes, sizes[0] - 1) > sizes[axes - 1])
        journal_write(ENTRY_WRONG, "%d can be factored more evenly than as %s", nodes,
                      list_of(sizes, axes));
}

void topology_case(void)
{
    static const struct call {
        const char *name;
        void (*run)(const struct team *team);
    } calls[] = {
        {"MPI_Cart_create", cart_create},   {"MPI_Cart_sub", cart_sub},
        {"MPI_Cart_map", cart_map},         {"MPI_Graph_map", graph_map},
        {"MPI_Graph_create", graph_create}, {"MPI_Dist_graph_create", dist_graph_create},
        {"MPI_Dims_create", dims_create},
    };
    const struct call *call = &PICK("call", calls);
    if (case_announce(call->name))
        call->run(team_draw(false));
}
