/* The records of MPIMEND_HANG_AFTER, joined into an account of who waits for whom. */
#pragma once

#include "cli/report/report.h"

enum { REQUESTS_KEPT = 3 };

/* One function at one call site. */
struct place {
    char *key;
    json_t *facts; /* the call and the site */
    struct rank_set waiting, returned;
    const struct wait *first; /* of the lowest waiting rank */
    UT_hash_handle hh;
};

/* What one or more waits depend on. All ranks in one collective share theirs. */
struct cause {
    char *key;
    char *awaited; /* a list of ranks, as in the log; empty if they are not known */
    bool needs_all, is_collective;
    size_t index;
    UT_hash_handle hh;
};

struct wait {
    struct wait_key {
        int64_t rank, pid, serial;
    } key;
    struct place *place; /* NULL until its first record is read */
    const struct cause *cause;
    char *arguments;
    int64_t time, milliseconds;
    bool is_over;
    bool may_move; /* it polls, or its process may have other threads in MPI */
    int request_count;
    struct {
        const struct place *place;
        char *arguments;
    } requests[REQUESTS_KEPT];
    UT_hash_handle hh;
};

struct hang_job {
    char *id;
    int64_t size;
    struct wait *waits;
    struct place *places;
    struct cause *causes;
    UT_hash_handle hh;
};

/* A record of any other event is ignored. */
void hangs_merge(struct hang_job **jobs, const json_t *record);
void hangs_free(struct hang_job *jobs);

/* An array with an entry for each job, as --json prints it. */
json_t *hangs_explain(struct hang_job **jobs);
void hangs_print(const json_t *hangs, FILE *out);

/* It ends the command if there is no memory. */
void *hangs_allocate(size_t count, size_t size);
