/* Merges records into one group for each rule and call site, and one for each fix. */
#include "cli/report/hangs.h"
#include "cli/report/report.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

/* A finding says more than a repeat count, a whole record more than a cut one, and the lowest rank
 * settles the rest. */
static bool is_better_example(const json_t *record, const json_t *example)
{
    if (record_is(record, "finding") != record_is(example, "finding"))
        return record_is(record, "finding");
    if (json_object_size(record) != json_object_size(example))
        return json_object_size(record) > json_object_size(example);
    return (unsigned)record_rank(record) < (unsigned)record_rank(example);
}

/* Within a job, the gravest effect sorts first. */
static char *first_mend_key(const json_t *record)
{
    static const char *const effects[] = {"unmended", "wrong", "guarded"};
    size_t order = 0;
    while (order < sizeof effects / sizeof *effects &&
           strcmp(effects[order], record_effect(record)) != 0)
        order++;
    char *key = NULL;
    if (asprintf(&key, "%s\n%zu\n%s", record_text(record, "job"), order,
                 record_text(record, "fix")) < 0)
        err(REPORT_TROUBLE, "cannot keep a record");
    return key;
}

static void add(struct group **groups, json_t *record, const char *id_field, int64_t count)
{
    char *key = *record_effect(record) ? first_mend_key(record)
                                       : record_site_key(record, record_text(record, id_field));
    struct group *group = NULL;
    HASH_FIND_STR(*groups, key, group);
    if (group) {
        free(key);
    } else {
        group = calloc(1, sizeof *group);
        if (!group)
            err(REPORT_TROUBLE, "cannot keep a finding");
        group->key = key;
        HASH_ADD_KEYPTR(hh, *groups, key, strlen(key), group);
    }
    if (!group->example || is_better_example(record, group->example)) {
        json_decref(group->example);
        group->example = json_incref(record);
        group->id = record_text(record, id_field);
    }
    if (__builtin_add_overflow(group->count, count, &group->count))
        group->count = INT64_MAX;
    if (record_rank(record) >= 0)
        rank_set_add(&group->ranks, record_rank(record));
}

void report_merge(struct report *report, json_t *record)
{
    report->records++;
    if (record_is(record, "finding"))
        add(&report->findings, record, "rule", 1);
    else if (record_is(record, "repeats"))
        add(&report->findings, record, "rule", record_number(record, "repeats"));
    else if (record_is(record, "mended") && record_number(record, "calls") > 0)
        add(&report->fixes, record, "fix", record_number(record, "calls"));
    else if (*record_effect(record))
        add(&report->first_mends, record, "fix", 1);
    else
        hangs_merge(&report->hang_jobs, record);
}

static int by_key(const struct group *a, const struct group *b)
{
    return strcmp(a->key, b->key);
}

static void sort_groups(struct group **groups)
{
    HASH_SORT(*groups, by_key);
    for (struct group *group = *groups; group; group = group->hh.next)
        rank_set_tidy(&group->ranks);
}

void report_sort(struct report *report)
{
    sort_groups(&report->findings);
    sort_groups(&report->fixes);
    sort_groups(&report->first_mends);
    report->hangs = hangs_explain(&report->hang_jobs);
}

static void free_groups(struct group *groups)
{
    struct group *group = groups;
    HASH_CLEAR(hh, groups);
    while (group) {
        struct group *next = group->hh.next;
        json_decref(group->example);
        free(group->ranks.ranges);
        free(group->key);
        free(group);
        group = next;
    }
}

void report_free(struct report *report)
{
    free_groups(report->findings);
    free_groups(report->fixes);
    free_groups(report->first_mends);
    hangs_free(report->hang_jobs);
    json_decref(report->hangs);
}
