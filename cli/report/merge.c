/* Merges records into one group for each rule and call site, and one for each fix. */
#include "cli/report/report.h"

#include <err.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

const char *record_text(const json_t *record, const char *key)
{
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

int64_t record_number(const json_t *record, const char *key)
{
    const json_int_t number = json_integer_value(json_object_get(record, key));
    return number > 0 ? number : 0;
}

/* -1 for a process that had no rank. */
static int record_rank(const json_t *record)
{
    const json_t *rank = json_object_get(record, "rank");
    const json_int_t number = json_integer_value(rank);
    return json_is_integer(rank) && number >= 0 && number <= INT_MAX ? (int)number : -1;
}

static bool is_event(const json_t *record, const char *event)
{
    return strcmp(record_text(record, "event"), event) == 0;
}

const char *record_effect(const json_t *record)
{
    return is_event(record, "unmended") ? "unmended" : record_text(record, "effect");
}

/* A finding says more than a repeat count, a whole record more than a cut one, and the lowest rank
 * settles the rest. */
static bool is_better_example(const json_t *record, const json_t *example)
{
    if (is_event(record, "finding") != is_event(example, "finding"))
        return is_event(record, "finding");
    if (json_object_size(record) != json_object_size(example))
        return json_object_size(record) > json_object_size(example);
    return (unsigned)record_rank(record) < (unsigned)record_rank(example);
}

/* The source line stands for the site where there is one: a compiler may make several calls of one
 * line, and nodes may hold the program under different paths. */
static char *group_key(const json_t *record, const char *id)
{
    const int64_t line = record_number(record, "line");
    char *key = NULL;
    if (asprintf(&key, "%s\n%s\n%019" PRId64 "\n%s", id,
                 record_text(record, line ? "file" : "module"), line,
                 line ? "" : record_text(record, "offset")) < 0)
        err(REPORT_TROUBLE, "cannot keep a finding");
    return key;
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
                                       : group_key(record, record_text(record, id_field));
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
    if (is_event(record, "finding"))
        add(&report->findings, record, "rule", 1);
    else if (is_event(record, "repeats"))
        add(&report->findings, record, "rule", record_number(record, "repeats"));
    else if (is_event(record, "mended") && record_number(record, "calls") > 0)
        add(&report->fixes, record, "fix", record_number(record, "calls"));
    else if (*record_effect(record))
        add(&report->first_mends, record, "fix", 1);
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
}
