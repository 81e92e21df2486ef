/* A random grid or graph over a team, and this rank's neighbours in it by the standard. */
#pragma once

#include "deep/support/team.h"

enum { MOST_AXES = 3 };

struct grid {
    int axes, nodes;
    int sizes[MOST_AXES], periods[MOST_AXES];
};

struct grid grid_draw(int nodes);
int grid_coordinate(const struct grid *grid, int rank, int axis);

/* The rank so many steps along an axis, or MPI_PROC_NULL. */
int grid_step(const struct grid *grid, int rank, int axis, int steps);

MPI_Comm grid_create(const struct grid *grid, MPI_Comm parent);

/* Edges may be repeated, and may lead from a node to itself. */
struct graph {
    uint64_t key;
    int nodes;
    bool is_symmetric;
};

int graph_edges(const struct graph *graph, int from, int to);

struct ranks {
    int count;
    int *at;
};

struct ranks graph_sources(const struct graph *graph, int node);
struct ranks graph_destinations(const struct graph *graph, int node);

/* The arguments of MPI_Graph_create. */
struct adjacency {
    int *ends, *edges;
};

struct adjacency graph_adjacency(const struct graph *graph);
