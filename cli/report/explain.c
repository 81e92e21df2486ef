/* The account of each job's waits, as JSON. */
#include "cli/report/wait_graph.h"

#include <stdlib.h>
#include <string.h>

enum { CYCLES_TOLD = 3, WAITS_TOLD_OF_A_CYCLE = 4 };

static json_t *call_json(const struct place *place, const char *arguments)
{
    json_t *call = json_copy(place->facts);
    json_object_set_new(call, "arguments", json_string(arguments));
    return call;
}

static json_t *wait_json(const struct wait *wait)
{
    json_t *entry = call_json(wait->place, wait->arguments), *requests = json_array();
    for (int i = 0; i < wait->request_count; i++)
        json_array_append_new(requests,
                              call_json(wait->requests[i].place, wait->requests[i].arguments));
    json_object_set_new(entry, "rank", json_integer(wait->key.rank));
    json_object_set_new(entry, "milliseconds", json_integer(wait->milliseconds));
    json_object_set_new(entry, "requests", requests);
    return entry;
}

/* The ranks whose waits it shows are marked in `is_told`. */
static json_t *cycle_json(const struct wait_graph *graph, const int *blockers, int member,
                          bool *is_told)
{
    int first = member;
    for (int rank = blockers[member]; rank != member; rank = blockers[rank])
        first = rank < first ? rank : first;
    json_t *ranks = json_array(), *waits = json_array();
    bool may_move = false;
    int rank = first;
    do {
        const struct wait_link *link = graph->ranks[rank].waits;
        may_move |= link->wait->may_move;
        json_array_append_new(ranks, json_integer(rank));
        is_told[rank] = json_array_size(ranks) <= WAITS_TOLD_OF_A_CYCLE;
        for (; link && is_told[rank]; link = link->next_of_rank)
            json_array_append_new(waits, wait_json(link->wait));
        rank = blockers[rank];
    } while (rank != first);
    return json_pack("{so sb so}", "cycle", ranks, "certain", !may_move, "waits", waits);
}

static json_t *cycles_json(struct wait_graph *graph, bool *is_told, int64_t *count)
{
    json_t *cycles = json_array();
    int *const blockers = wait_graph_blockers(graph);
    int *const walks = hangs_allocate(graph->rank_count, sizeof *walks);
    for (int start = 0; start < (int)graph->rank_count; start++) {
        int rank = start;
        for (; rank >= 0 && !walks[rank]; rank = blockers[rank])
            walks[rank] = start + 1;
        if (rank >= 0 && walks[rank] == start + 1 && ++*count <= CYCLES_TOLD)
            json_array_append_new(cycles, cycle_json(graph, blockers, rank, is_told));
    }
    free(walks);
    free(blockers);
    return cycles;
}

static int by_waiting_ranks(const struct place *a, const struct place *b)
{
    const int64_t more = rank_set_size(&b->waiting) - rank_set_size(&a->waiting);
    return more ? (more > 0) - (more < 0) : strcmp(a->key, b->key);
}

static void group_by_place(struct hang_job *job, const struct wait_graph *graph,
                           const bool *is_told)
{
    for (size_t rank = 0; rank < graph->rank_count; rank++)
        for (const struct wait_link *link = graph->ranks[rank].waits; link && !is_told[rank];
             link = link->next_of_rank) {
            struct place *const place = link->wait->place;
            rank_set_add(&place->waiting, (int)rank);
            place->first = place->first ? place->first : link->wait;
        }
    for (struct place *place = job->places; place; place = place->hh.next) {
        rank_set_tidy(&place->waiting);
        rank_set_tidy(&place->returned);
    }
    HASH_SORT(job->places, by_waiting_ranks);
}

static json_t *places_json(const struct hang_job *job, bool returned)
{
    json_t *places = json_array();
    for (const struct place *place = job->places; place; place = place->hh.next) {
        const struct rank_set *ranks = returned ? &place->returned : &place->waiting;
        if (!ranks->length)
            continue;
        json_t *entry = returned ? json_copy(place->facts) : wait_json(place->first);
        json_object_set_new(entry, "ranks", rank_set_json(ranks));
        json_array_append_new(places, entry);
    }
    return places;
}

static json_t *job_json(struct hang_job *job)
{
    struct wait_graph graph = wait_graph_of(job);
    bool *const is_told = hangs_allocate(graph.rank_count, sizeof *is_told);
    struct rank_set idle = {0};
    int64_t cycle_count = 0;
    const int64_t dependents = wait_graph_idle(&graph, &idle);
    json_t *cycles = cycles_json(&graph, is_told, &cycle_count);
    group_by_place(job, &graph, is_told);
    json_t *entry = json_pack("{ss so sI so sI so so}", "job", job->id, "deadlocks", cycles,
                              "deadlock_count", (json_int_t)cycle_count, "awaited",
                              rank_set_json(&idle), "held_up", (json_int_t)dependents, "waiting",
                              places_json(job, false), "returned", places_json(job, true));
    free(idle.ranges);
    free(is_told);
    wait_graph_free(&graph);
    return entry;
}

static int by_id(const struct hang_job *a, const struct hang_job *b)
{
    return strcmp(a->id, b->id);
}

json_t *hangs_explain(struct hang_job **jobs)
{
    json_t *list = json_array();
    HASH_SORT(*jobs, by_id);
    for (struct hang_job *job = *jobs; job; job = job->hh.next)
        json_array_append_new(list, job_json(job));
    return list;
}
