/* A rank waits for a cause, and a cause for any or for all of some ranks. Through the causes, a
 * collective of n ranks needs n links and not n squared. */
#include "cli/report/wait_graph.h"

#include <stdlib.h>

/* A cause that does not fit counts as one whose ranks are not known. */
enum { MOST_RANKS = 1 << 21, MOST_LINKS = 1 << 21 };

/* "0-3,8,16-32:4" */
struct list_reader {
    const char *text;
    long next, last, stride;
};

static bool read_rank(struct list_reader *reader, size_t rank_count, size_t *rank)
{
    if (!reader->stride || reader->next > reader->last) {
        char *end;
        reader->last = reader->next = strtol(reader->text, &end, 10);
        if (end == reader->text)
            return false;
        if (*end == '-')
            reader->last = strtol(end + 1, &end, 10);
        reader->stride = *end == ':' ? strtol(end + 1, &end, 10) : 1;
        reader->text = end + (*end == ',');
        if (reader->next < 0 || reader->last < reader->next || reader->last >= (long)rank_count ||
            reader->stride < 1 || reader->stride > MOST_RANKS)
            return false;
    }
    *rank = (size_t)reader->next;
    reader->next += reader->stride;
    return true;
}

/* Where several runs share a log, a rank's last process is the one that counts. */
static void add_wait(struct wait_graph *graph, struct wait_link *link)
{
    struct rank_node *const rank = &graph->ranks[link->wait->key.rank];
    if (rank->waits && rank->waits->wait->key.pid != link->wait->key.pid) {
        if (rank->waits->wait->time > link->wait->time)
            return;
        rank->waits = NULL;
    }
    link->next_of_rank = rank->waits;
    rank->waits = link;
}

static bool is_in(const struct rank_node *rank, const struct cause *cause)
{
    const struct wait_link *link = rank->waits;
    while (link && link->wait->cause != cause)
        link = link->next_of_rank;
    return link;
}

/* Returns the number of links. Without `cause_links` it only counts them. */
static size_t link_causes(struct wait_graph *graph)
{
    size_t used = 0, seen = 0;
    for (size_t index = 0; index < graph->cause_count && seen < 4 * (size_t)MOST_LINKS; index++) {
        struct cause_node *const node = &graph->causes[index];
        if (!node->waits || used > MOST_LINKS)
            continue;
        struct list_reader reader = {.text = node->cause->awaited};
        node->awaited = 0;
        for (size_t rank;
             node->awaited < graph->rank_count && read_rank(&reader, graph->rank_count, &rank);
             seen++) {
            if (node->cause->is_collective && is_in(&graph->ranks[rank], node->cause))
                continue;
            if (graph->cause_links) {
                graph->cause_links[used] =
                    (struct cause_link){index, graph->ranks[rank].awaited_by};
                graph->ranks[rank].awaited_by = &graph->cause_links[used];
            }
            used++;
            node->awaited++;
        }
    }
    return used;
}

struct wait_graph wait_graph_of(const struct hang_job *job)
{
    struct wait_graph graph = {.rank_count = job->size < MOST_RANKS ? (size_t)job->size : 0,
                               .cause_count = HASH_COUNT(job->causes)};
    for (const struct wait *wait = job->waits; wait; wait = wait->hh.next)
        if (wait->key.rank < MOST_RANKS && (size_t)wait->key.rank >= graph.rank_count)
            graph.rank_count = (size_t)wait->key.rank + 1;
    graph.ranks = hangs_allocate(graph.rank_count, sizeof *graph.ranks);
    graph.causes = hangs_allocate(graph.cause_count, sizeof *graph.causes);
    graph.wait_links = hangs_allocate(HASH_COUNT(job->waits), sizeof *graph.wait_links);

    struct wait_link *link = graph.wait_links;
    for (const struct wait *wait = job->waits; wait; wait = wait->hh.next, link++) {
        link->wait = wait;
        if (wait->place && wait->key.rank < MOST_RANKS)
            add_wait(&graph, link);
    }
    for (size_t rank = 0; rank < graph.rank_count; rank++)
        for (link = graph.ranks[rank].waits; link; link = link->next_of_rank) {
            struct cause_node *const node = &graph.causes[link->wait->cause->index];
            node->cause = link->wait->cause;
            link->next_of_cause = node->waits;
            node->waits = link;
        }
    graph.cause_links = hangs_allocate(link_causes(&graph), sizeof *graph.cause_links);
    link_causes(&graph);
    return graph;
}

void wait_graph_free(struct wait_graph *graph)
{
    free(graph->ranks);
    free(graph->causes);
    free(graph->wait_links);
    free(graph->cause_links);
}

struct queue {
    size_t *ranks;
    size_t length;
};

static void reach(struct wait_graph *graph, struct queue *queue, size_t rank)
{
    if (!graph->ranks[rank].is_reached)
        queue->ranks[queue->length++] = rank;
    graph->ranks[rank].is_reached = true;
}

static void reach_waiters(struct wait_graph *graph, struct queue *queue,
                          const struct cause_node *node)
{
    for (const struct wait_link *link = node->waits; link; link = link->next_of_cause)
        reach(graph, queue, (size_t)link->wait->key.rank);
}

enum spread { TO_DEPENDENTS, TO_RELEASED };

/* Marks the ranks that wait for nothing, and from those the ranks that depend on one of them, or
 * else all that they may release. A cause that awaits no known rank may end by itself. */
static void spread(struct wait_graph *graph, enum spread how)
{
    struct queue queue = {hangs_allocate(graph->rank_count, sizeof *queue.ranks), 0};
    for (size_t rank = 0; rank < graph->rank_count; rank++) {
        graph->ranks[rank].is_reached = false;
        if (!graph->ranks[rank].waits)
            reach(graph, &queue, rank);
    }
    for (struct cause_node *node = graph->causes; node < graph->causes + graph->cause_count;
         node++) {
        node->missing =
            how == TO_RELEASED && node->waits && node->cause->needs_all ? node->awaited : 1;
        if (how == TO_RELEASED && !node->awaited)
            reach_waiters(graph, &queue, node);
    }
    for (size_t at = 0; at < queue.length; at++)
        for (const struct cause_link *link = graph->ranks[queue.ranks[at]].awaited_by; link;
             link = link->next) {
            struct cause_node *const node = &graph->causes[link->cause];
            if (node->missing && --node->missing == 0)
                reach_waiters(graph, &queue, node);
        }
    free(queue.ranks);
}

int64_t wait_graph_idle(struct wait_graph *graph, struct rank_set *idle)
{
    int64_t dependents = 0;
    spread(graph, TO_DEPENDENTS);
    for (size_t rank = 0; rank < graph->rank_count; rank++) {
        const struct rank_node *node = &graph->ranks[rank];
        if (!node->waits && node->awaited_by)
            rank_set_add(idle, (int)rank);
        dependents += node->waits && node->is_reached;
    }
    rank_set_tidy(idle);
    return dependents;
}

int *wait_graph_blockers(struct wait_graph *graph)
{
    /* Each cause's two lowest ranks that are stuck, plus one, so that a rank need not name itself.
     */
    int(*lowest)[2] = hangs_allocate(graph->cause_count, sizeof *lowest);
    int *const blockers = hangs_allocate(graph->rank_count, sizeof *blockers);
    spread(graph, TO_RELEASED);
    for (size_t rank = 0; rank < graph->rank_count; rank++) {
        const struct rank_node *node = &graph->ranks[rank];
        for (const struct cause_link *link = node->awaited_by; link && !node->is_reached;
             link = link->next) {
            int *const two = lowest[link->cause];
            if (!two[1])
                two[two[0] != 0] = (int)rank + 1;
        }
    }
    for (size_t rank = 0; rank < graph->rank_count; rank++) {
        const struct rank_node *node = &graph->ranks[rank];
        const int *two =
            node->is_reached ? (const int[2]){0} : lowest[node->waits->wait->cause->index];
        blockers[rank] = two[two[0] == (int)rank + 1 && two[1]] - 1;
    }
    free(lowest);
    return blockers;
}
