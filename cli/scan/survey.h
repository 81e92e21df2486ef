/* What a scan learns of one program, library or tree. */
#pragma once

#include "cli/support/cli.h"

struct found_library {
    struct library library;
    char *path;
    bool is_optional;             /* loaded only if Open MPI opens the component that needs it */
    struct judgement *judgements; /* in the order of all_fixes */
    struct found_library *next;
};

struct note {
    char *text;
    struct note *next;
};

struct survey {
    const char *root, *target;
    const char *error; /* why it could not be read, or NULL */
    struct found_library *libraries;
    struct note *warnings;
    json_t *imports;
    bool is_program;
    bool is_incomplete; /* it may have faults that the scan cannot see */
};

/* `root` is a container's tree, or "". A folder is searched for libraries. */
struct survey survey_make(const char *root, const char *target);
void survey_release(struct survey *survey);

void survey_print(const struct survey *survey, bool shows_all);
json_t *survey_json(const struct survey *survey);
