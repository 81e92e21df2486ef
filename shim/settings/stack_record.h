/* What `mpimend selftest --write` has learned of one build of an MPI that we do not know. */
#pragma once

#include "shim/support/base.h"
#include "shim/support/job.h"

enum { STACK_RECORD_FORMAT = 1 };
enum record_owner { OF_USER, OF_SITE, RECORD_OWNERS };

struct stack_record {
    struct job_text path;
    char library[96];
    bool needs[]; /* in the order of fix_ids */
};

/* A name for the build in a library's file; empty if that cannot be read. */
struct build_name {
    char text[17];
};
struct build_name build_name_of(const char *library_path);

/* Where such a record lies. It is empty for a user without a home, and in a set-id program. */
struct job_text stack_record_path(enum record_owner owner, const char *build);

/* These return a record to be freed, or NULL. A damaged one gets a warning, and counts as none. */
struct stack_record *stack_record_read(const char *path);
struct stack_record *stack_record_find(const char *library_path);

/* `record` may be NULL. */
bool stack_record_has(const struct stack_record *record, const char *fix_id);
