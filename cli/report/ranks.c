/* A set of ranks, kept as ranges so that its size does not follow the size of the job. */
#include "cli/report/report.h"

#include <err.h>
#include <stdlib.h>

static int by_first(const void *left, const void *right)
{
    const struct rank_range *a = left;
    const struct rank_range *b = right;
    return (a->first > b->first) - (a->first < b->first);
}

void rank_set_tidy(struct rank_set *set)
{
    if (set->length == 0)
        return;
    qsort(set->ranges, set->length, sizeof *set->ranges, by_first);
    struct rank_range *kept = set->ranges;
    for (const struct rank_range *range = kept + 1; range < set->ranges + set->length; range++) {
        if (range->first - 1 > kept->last)
            *++kept = *range;
        else if (range->last > kept->last)
            kept->last = range->last;
    }
    set->length = (size_t)(kept - set->ranges) + 1;
}

/* Logs come in any order. Sorting only when the array is full keeps that cheap. */
void rank_set_add(struct rank_set *set, int rank)
{
    if (set->length == set->capacity) {
        rank_set_tidy(set);
        if (set->length >= set->capacity / 2) {
            set->capacity = 2 * set->capacity + 8;
            set->ranges = realloc(set->ranges, set->capacity * sizeof *set->ranges);
            if (!set->ranges)
                err(REPORT_TROUBLE, "cannot keep the ranks");
        }
    }
    set->ranges[set->length++] = (struct rank_range){rank, rank};
}

int64_t rank_set_size(const struct rank_set *set)
{
    int64_t size = 0;
    for (size_t i = 0; i < set->length; i++)
        size += (int64_t)set->ranges[i].last - set->ranges[i].first + 1;
    return size;
}

json_t *rank_set_json(const struct rank_set *set)
{
    json_t *ranges = json_array();
    for (size_t i = 0; i < set->length; i++)
        json_array_append_new(ranges, json_pack("[ii]", set->ranges[i].first, set->ranges[i].last));
    return ranges;
}
