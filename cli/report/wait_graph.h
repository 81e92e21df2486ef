/* Which ranks of a job can go on, if those that are in no MPI call do. */
#pragma once

#include "cli/report/hangs.h"

struct rank_node {
    struct wait_link *waits; /* one for each of its threads that waits */
    struct cause_link *awaited_by;
    bool is_reached;
};

struct wait_link {
    const struct wait *wait;
    struct wait_link *next_of_rank, *next_of_cause;
};

struct cause_link {
    size_t cause;
    struct cause_link *next;
};

struct cause_node {
    const struct cause *cause;
    struct wait_link *waits;
    size_t awaited, missing; /* ranks in all, and those that it still needs */
};

struct wait_graph {
    size_t rank_count, cause_count;
    struct rank_node *ranks;
    struct cause_node *causes;
    struct wait_link *wait_links;
    struct cause_link *cause_links;
};

struct wait_graph wait_graph_of(const struct hang_job *job);
void wait_graph_free(struct wait_graph *graph);

/* The ranks that others wait for, and that wait for nothing. Returns how many wait for those,
 * directly or through others. */
int64_t wait_graph_idle(struct wait_graph *graph, struct rank_set *idle);

/* For each rank that can never go on, another such rank that it waits for; -1 for the rest. The
 * caller frees the array. */
int *wait_graph_blockers(struct wait_graph *graph);
