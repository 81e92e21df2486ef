/* The parts of `mpimend report`: logs are read into records, records are merged into groups, and
 * groups are printed. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <uthash.h>

/* The version of what --json prints. */
enum { REPORT_FORMAT = 1 };

enum report_status { REPORT_CLEAN, REPORT_FINDINGS, REPORT_TROUBLE };

struct rank_range {
    int first, last;
};

/* The ranges are sorted and disjoint only after rank_set_tidy(). */
struct rank_set {
    struct rank_range *ranges;
    size_t length, capacity;
};

void rank_set_add(struct rank_set *set, int rank);
void rank_set_tidy(struct rank_set *set);
int64_t rank_set_size(const struct rank_set *set);
/* Pairs of first and last. */
json_t *rank_set_json(const struct rank_set *set);

/* One rule at one call site, or one fix, over all ranks. */
struct group {
    char *key;
    const char *id;  /* of the rule or the fix; points into `example` */
    json_t *example; /* the first record of the lowest rank */
    struct rank_set ranks;
    int64_t count;
    UT_hash_handle hh;
};

struct hang_job;

struct report {
    struct group *findings, *fixes;
    struct group *first_mends; /* by job, effect and fix; the calls that stayed unmended too */
    struct hang_job *hang_jobs;
    json_t *hangs; /* what report_sort makes of those */
    int64_t logs, records, cut_records;
};

/* A log is a file, a directory of logs or "-". False after a message on stderr. */
bool report_read(struct report *report, char *log);
/* The same for a stream that is open; `name` is for messages. */
bool report_read_stream(struct report *report, FILE *stream, const char *name);

void report_merge(struct report *report, json_t *record);
/* Tidies the ranks and orders the groups, whatever the order of the logs was. */
void report_sort(struct report *report);
void report_free(struct report *report);

void report_print_text(const struct report *report, FILE *out);
json_t *report_json(const struct report *report);

/* A record's text field, or "" where it has none. */
const char *record_text(const json_t *record, const char *key);
/* "wrong", "guarded" or "unseen" for a first mend; "unmended" for a warning of a fault. */
const char *record_effect(const json_t *record);
/* A record's count or line number, or 0 where it has none. */
int64_t record_number(const json_t *record, const char *key);
/* -1 for a process that had no rank. */
int record_rank(const json_t *record);
bool record_is(const json_t *record, const char *event);
/* A text that is the same for records with this id and one call site. The caller frees it. */
char *record_site_key(const json_t *record, const char *id);
