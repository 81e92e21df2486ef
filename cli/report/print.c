/* Prints a merged report, for a reader or as JSON. */
#include "cli/report/report.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { RANGES_ON_SCREEN = 8 };

/* What a log holds must not steer the terminal. */
static void print_text(FILE *out, const char *before, const char *text)
{
    fputs(before, out);
    for (; *text; text++)
        fputc(iscntrl((unsigned char)*text) ? '?' : *text, out);
}

static void print_field(FILE *out, const char *before, const json_t *record, const char *key)
{
    if (*record_text(record, key))
        print_text(out, before, record_text(record, key));
}

static void print_count(FILE *out, const char *before, int64_t count, const char *noun)
{
    fprintf(out, "%s%" PRId64 " %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void print_ranks(FILE *out, const struct rank_set *set)
{
    if (set->length == 0)
        return;
    fputs(rank_set_size(set) == 1 ? " on rank " : " on ranks ", out);
    for (size_t i = 0; i < set->length && i < RANGES_ON_SCREEN; i++) {
        fprintf(out, "%s%d", i ? "," : "", set->ranges[i].first);
        if (set->ranges[i].last > set->ranges[i].first)
            fprintf(out, "-%d", set->ranges[i].last);
    }
    if (set->length > RANGES_ON_SCREEN)
        fprintf(out, ",... (%" PRId64 " in all)", rank_set_size(set));
}

static void print_site(FILE *out, const json_t *record)
{
    print_field(out, " in ", record, "function");
    if (record_number(record, "line")) {
        print_field(out, " at ", record, "file");
        fprintf(out, ":%" PRId64, record_number(record, "line"));
    } else {
        print_field(out, " at ", record, "module");
        print_field(out, "+", record, "offset");
    }
}

static void print_finding(FILE *out, const struct group *group)
{
    const json_t *example = group->example;
    print_text(out, "", *group->id ? group->id : "(a cut record)");
    print_field(out, ": ", example, "call");
    print_site(out, example);
    print_count(out, "\n    ", group->count, "time");
    print_ranks(out, &group->ranks);
    print_field(out, ", in ", example, "comm");
    if (*record_text(example, "value")) {
        print_field(out, "\n    ", example, "argument");
        print_field(out, " is ", example, "value");
        print_field(out, "; expected ", example, "expected");
    } else {
        print_field(out, "\n    ", example, "message");
    }
    fputs("\n", out);
}

static void print_first_mend(FILE *out, const struct group *group)
{
    const char *effect = record_effect(group->example);
    if (*record_text(group->example, "job")) {
        print_field(out, "job ", group->example, "job");
        fputs(": ", out);
    }
    print_text(out, "", group->id);
    if (strcmp(effect, "unmended") == 0)
        fputs(": left a call unmended", out);
    else if (strcmp(effect, "wrong") == 0)
        fputs(": corrected a call that would have gone wrong", out);
    else if (strcmp(effect, "guarded") == 0)
        fputs(": guarded a call that might have gone wrong", out);
    if (strcmp(effect, "unseen") == 0)
        fputs(": was active, and cannot see which calls it mends", out);
    else
        print_ranks(out, &group->ranks);
    fputs("\n", out);
}

void report_print_text(const struct report *report, FILE *out)
{
    for (const struct group *group = report->findings; group; group = group->hh.next)
        print_finding(out, group);
    for (const struct group *group = report->first_mends; group; group = group->hh.next)
        print_first_mend(out, group);
    for (const struct group *group = report->fixes; group; group = group->hh.next) {
        print_text(out, "", group->id);
        print_count(out, ": mended ", group->count, "call");
        print_ranks(out, &group->ranks);
        fputs("\n", out);
    }
    print_count(out, "", HASH_COUNT(report->findings), "finding");
    print_count(out, " in ", report->records, "record");
    print_count(out, " of ", report->logs, "log");
    if (report->cut_records)
        print_count(out, "; read up to the cut: ", report->cut_records, "record");
    fputs("\n", out);
}

static json_t *ranks_json(const struct rank_set *set)
{
    json_t *ranges = json_array();
    for (size_t i = 0; i < set->length; i++)
        json_array_append_new(ranges, json_pack("[ii]", set->ranges[i].first, set->ranges[i].last));
    return ranges;
}

static json_t *groups_json(const struct group *groups, const char *id_key, const char *count_key)
{
    static const char *const from_example[] = {"call",   "function", "file",   "line",
                                               "module", "offset",   "comm",   "argument",
                                               "value",  "expected", "message"};
    json_t *list = json_array();
    for (const struct group *group = groups; group; group = group->hh.next) {
        json_t *entry = json_pack("{ss sI so}", id_key, group->id, count_key,
                                  (json_int_t)group->count, "ranks", ranks_json(&group->ranks));
        for (size_t i = 0; i < sizeof from_example / sizeof *from_example; i++) {
            json_t *value = json_object_get(group->example, from_example[i]);
            if (value)
                json_object_set(entry, from_example[i], value);
        }
        json_array_append_new(list, entry);
    }
    return list;
}

static json_t *first_mends_json(const struct group *groups)
{
    json_t *list = json_array();
    for (const struct group *group = groups; group; group = group->hh.next)
        json_array_append_new(list,
                              json_pack("{ss ss ss so}", "job", record_text(group->example, "job"),
                                        "fix", group->id, "effect", record_effect(group->example),
                                        "ranks", ranks_json(&group->ranks)));
    return list;
}

json_t *report_json(const struct report *report)
{
    return json_pack("{si sI sI sI so so so}", "format", REPORT_FORMAT, "logs",
                     (json_int_t)report->logs, "records", (json_int_t)report->records,
                     "cut_records", (json_int_t)report->cut_records, "findings",
                     groups_json(report->findings, "rule", "count"), "mended",
                     groups_json(report->fixes, "fix", "calls"), "first_mends",
                     first_mends_json(report->first_mends));
}
