/* Keeps what the records of waits say, in a few hundred bytes for each. */
#include "cli/report/hangs.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

void *hangs_allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory)
        err(REPORT_TROUBLE, "cannot keep the waits");
    return memory;
}

static char *copy_of(const json_t *record, const char *key)
{
    const char *text = record_text(record, key);
    return memcpy(hangs_allocate(strlen(text) + 1, 1), text, strlen(text));
}

static struct hang_job *job_of(struct hang_job **jobs, const json_t *record)
{
    struct hang_job *job;
    HASH_FIND_STR(*jobs, record_text(record, "job"), job);
    if (!job) {
        job = hangs_allocate(1, sizeof *job);
        job->id = copy_of(record, "job");
        HASH_ADD_KEYPTR(hh, *jobs, job->id, strlen(job->id), job);
    }
    return job;
}

static struct place *place_of(struct hang_job *job, const json_t *record)
{
    static const char *const kept[] = {"call", "function", "file", "line", "module", "offset"};
    char *key = record_site_key(record, record_text(record, "call"));
    struct place *place;
    HASH_FIND_STR(job->places, key, place);
    if (place) {
        free(key);
        return place;
    }
    place = hangs_allocate(1, sizeof *place);
    place->key = key;
    place->facts = json_object();
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++)
        json_object_set(place->facts, kept[i], json_object_get(record, kept[i]));
    HASH_ADD_KEYPTR(hh, job->places, key, strlen(key), place);
    return place;
}

static const struct cause *cause_of(struct hang_job *job, const json_t *record)
{
    const bool needs_all = *record_text(record, "awaits_all");
    const char *list = needs_all ? "awaits_all" : "awaits_any";
    const char *collective = record_text(record, "collective");
    char *key = NULL;
    if (asprintf(&key, "%s %s", *collective ? collective : list,
                 record_text(record, *collective ? "comm_id" : list)) < 0)
        err(REPORT_TROUBLE, "cannot keep the waits");
    struct cause *cause;
    HASH_FIND_STR(job->causes, key, cause);
    if (cause) {
        free(key);
        return cause;
    }
    cause = hangs_allocate(1, sizeof *cause);
    *cause = (struct cause){key, copy_of(record, list), needs_all, *collective,
                            .index = HASH_COUNT(job->causes)};
    HASH_ADD_KEYPTR(hh, job->causes, key, strlen(key), cause);
    return cause;
}

static struct wait *wait_of(struct hang_job *job, const json_t *record)
{
    const struct wait_key key = {record_rank(record), record_number(record, "pid"),
                                 record_number(record, "hang")};
    struct wait *wait;
    /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it reads words as bytes */
    HASH_FIND(hh, job->waits, &key, sizeof key, wait);
    if (!wait) {
        wait = hangs_allocate(1, sizeof *wait);
        wait->key = key;
        HASH_ADD(hh, job->waits, key, sizeof key, wait);
    }
    return wait;
}

static void begin(struct hang_job *job, struct wait *wait, const json_t *record)
{
    wait->place = place_of(job, record);
    wait->cause = cause_of(job, record);
    wait->arguments = copy_of(record, "arguments");
    wait->time = record_number(record, "time");
    wait->milliseconds = record_number(record, "milliseconds");
    wait->may_move = record_number(record, "polls") || record_number(record, "multithreaded");
    if (record_number(record, "job_size") > job->size)
        job->size = record_number(record, "job_size");
}

static void free_wait(struct wait *wait)
{
    for (int i = 0; i < wait->request_count; i++)
        free(wait->requests[i].arguments);
    free(wait->arguments);
    free(wait);
}

void hangs_merge(struct hang_job **jobs, const json_t *record)
{
    if (strncmp(record_text(record, "event"), "hang", strlen("hang")) != 0 ||
        record_rank(record) < 0)
        return;
    struct hang_job *const job = job_of(jobs, record);
    struct wait *const wait = wait_of(job, record);
    if (record_is(record, "hang") && !wait->place) {
        begin(job, wait, record);
    } else if (record_is(record, "hang-over")) {
        wait->is_over = true;
    } else if (record_is(record, "hang-request") && wait->request_count < REQUESTS_KEPT) {
        wait->requests[wait->request_count].place = place_of(job, record);
        wait->requests[wait->request_count++].arguments = copy_of(record, "arguments");
    }
    if (wait->place && wait->is_over) {
        rank_set_add(&wait->place->returned, (int)wait->key.rank);
        HASH_DEL(job->waits, wait);
        free_wait(wait);
    }
}

static void free_job(struct hang_job *job)
{
    struct wait *wait = job->waits, *next_wait;
    struct place *place = job->places, *next_place;
    struct cause *cause = job->causes, *next_cause;
    HASH_CLEAR(hh, job->waits);
    HASH_CLEAR(hh, job->places);
    HASH_CLEAR(hh, job->causes);
    for (; wait; wait = next_wait) {
        next_wait = wait->hh.next;
        free_wait(wait);
    }
    for (; place; place = next_place) {
        next_place = place->hh.next;
        json_decref(place->facts);
        free(place->waiting.ranges);
        free(place->returned.ranges);
        free(place->key);
        free(place);
    }
    for (; cause; cause = next_cause) {
        next_cause = cause->hh.next;
        free(cause->awaited);
        free(cause->key);
        free(cause);
    }
    free(job->id);
    free(job);
}

void hangs_free(struct hang_job *jobs)
{
    struct hang_job *job = jobs, *next;
    HASH_CLEAR(hh, jobs);
    for (; job; job = next) {
        next = job->hh.next;
        free_job(job);
    }
}
