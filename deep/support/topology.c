#include "deep/support/topology.h"

#include "deep/support/datatype.h"

struct grid grid_draw(int nodes)
{
    struct dice dice = {key_of("grid", 0)};
    struct grid grid = {.axes = 1 + dice_roll(&dice, MOST_AXES), .nodes = nodes};
    for (int axis = 0; axis < grid.axes; nodes /= grid.sizes[axis++]) {
        grid.sizes[axis] = axis + 1 < grid.axes ? divisor_draw(&dice, nodes) : nodes;
        grid.periods[axis] = !draws(FEATURE_PROC_NULL, 50) || roll_for("period", (uint64_t)axis, 2);
    }
    tell("the grid has the sizes %s and the periods %s", list_of(grid.sizes, grid.axes),
         list_of(grid.periods, grid.axes));
    return grid;
}

static int stride_of(const struct grid *grid, int axis)
{
    int stride = 1;
    while (++axis < grid->axes)
        stride *= grid->sizes[axis];
    return stride;
}

int grid_coordinate(const struct grid *grid, int rank, int axis)
{
    return rank / stride_of(grid, axis) % grid->sizes[axis];
}

int grid_step(const struct grid *grid, int rank, int axis, int steps)
{
    const int size = grid->sizes[axis], from = grid_coordinate(grid, rank, axis);
    const int to = ((from + steps) % size + size) % size;
    if (to != from + steps && !grid->periods[axis])
        return MPI_PROC_NULL;
    return rank + (to - from) * stride_of(grid, axis);
}

MPI_Comm grid_create(const struct grid *grid, MPI_Comm parent)
{
    MPI_Comm comm;
    MPI_Cart_create(parent, grid->axes, grid->sizes, grid->periods, false, &comm);
    return comm;
}

enum { MOST_REPEATS = 2 };

int graph_edges(const struct graph *graph, int from, int to)
{
    if (graph->is_symmetric && from > to)
        return graph_edges(graph, to, from);
    struct dice dice = {mix(mix(graph->key, (uint64_t)from), (uint64_t)to)};
    if (dice_roll(&dice, graph->nodes + 1) >= (from == to ? 1 : 2))
        return 0;
    return dice_roll(&dice, 4) ? 1 : MOST_REPEATS;
}

static struct ranks neighbours(const struct graph *graph, int node, bool are_sources)
{
    struct ranks ranks = {0, NEW(int, MOST_REPEATS * graph->nodes)};
    const int *order =
        dice_shuffle(&(struct dice){mix(graph->key + 1, (uint64_t)node)}, graph->nodes);
    for (int repeat = 0; repeat < MOST_REPEATS; repeat++)
        for (const int *other = order; other < order + graph->nodes; other++)
            if (repeat <
                (are_sources ? graph_edges(graph, *other, node) : graph_edges(graph, node, *other)))
                ranks.at[ranks.count++] = *other;
    return ranks;
}

struct ranks graph_sources(const struct graph *graph, int node)
{
    return neighbours(graph, node, true);
}

struct ranks graph_destinations(const struct graph *graph, int node)
{
    return neighbours(graph, node, false);
}

struct adjacency graph_adjacency(const struct graph *graph)
{
    const struct adjacency adjacency = {NEW(int, graph->nodes),
                                        NEW(int, MOST_REPEATS * graph->nodes * graph->nodes)};
    for (int node = 0, count = 0; node < graph->nodes; adjacency.ends[node++] = count) {
        const struct ranks ranks = graph_destinations(graph, node);
        for (int i = 0; i < ranks.count; i++)
            adjacency.edges[count++] = ranks.at[i];
    }
    return adjacency;
}
