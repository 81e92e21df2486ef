/* Prints a merged report, for a reader or as JSON. */
#include "cli/report/hangs.h"
#include "cli/report/words.h"

#include <string.h>

static void print_finding(FILE *out, const struct group *group)
{
    const json_t *example = group->example;
    print_text(out, "", *group->id ? group->id : "(a cut record)");
    print_field(out, ": ", example, "call");
    print_site(out, example);
    print_count(out, "\n    ", group->count, "time");
    print_ranks(out, " on ", &group->ranks);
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
        print_ranks(out, " on ", &group->ranks);
    fputs("\n", out);
}

void report_print_text(const struct report *report, FILE *out)
{
    hangs_print(report->hangs, out);
    for (const struct group *group = report->findings; group; group = group->hh.next)
        print_finding(out, group);
    for (const struct group *group = report->first_mends; group; group = group->hh.next)
        print_first_mend(out, group);
    for (const struct group *group = report->fixes; group; group = group->hh.next) {
        print_text(out, "", group->id);
        print_count(out, ": mended ", group->count, "call");
        print_ranks(out, " on ", &group->ranks);
        fputs("\n", out);
    }
    print_count(out, "", HASH_COUNT(report->findings), "finding");
    print_count(out, " in ", report->records, "record");
    print_count(out, " of ", report->logs, "log");
    if (report->cut_records)
        print_count(out, "; read up to the cut: ", report->cut_records, "record");
    fputs("\n", out);
}

static json_t *groups_json(const struct group *groups, const char *id_key, const char *count_key)
{
    static const char *const from_example[] = {"call",   "function", "file",   "line",
                                               "module", "offset",   "comm",   "argument",
                                               "value",  "expected", "message"};
    json_t *list = json_array();
    for (const struct group *group = groups; group; group = group->hh.next) {
        json_t *entry = json_pack("{ss sI so}", id_key, group->id, count_key,
                                  (json_int_t)group->count, "ranks", rank_set_json(&group->ranks));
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
                                        "ranks", rank_set_json(&group->ranks)));
    return list;
}

json_t *report_json(const struct report *report)
{
    return json_pack("{si sI sI sI so so so sO}", "format", REPORT_FORMAT, "logs",
                     (json_int_t)report->logs, "records", (json_int_t)report->records,
                     "cut_records", (json_int_t)report->cut_records, "findings",
                     groups_json(report->findings, "rule", "count"), "mended",
                     groups_json(report->fixes, "fix", "calls"), "first_mends",
                     first_mends_json(report->first_mends), "hangs", report->hangs);
}
