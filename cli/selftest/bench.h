/* The site's compiler and launcher, and a folder to use them in. */
#pragma once

#include "cli/selftest/reproducer.h"

struct bench {
    struct words compiler, launcher;
    unsigned limit_seconds;
    bool verbose;

    char *folder;
    unsigned launch_seconds; /* what a job that does nothing takes */
    unsigned ranks_started;  /* the most that the launcher is known to start */
    unsigned ranks_refused;  /* the fewest that it is known not to, or 0 */
};

/* Makes the folder, and proves that the compiler and the launcher belong together. False, after a
 * message, if not. It must be closed either way. */
bool bench_open(struct bench *bench, const char *parent_folder);
void bench_close(struct bench *bench);

/* The path of a file in the folder. A new string. */
char *bench_path(const struct bench *bench, const char *name);

bool bench_has_header(const struct bench *bench, const char *header);
bool bench_can_start(struct bench *bench, unsigned ranks);

struct ending bench_build(const struct bench *bench, const char *name, const char *source,
                          const struct words *links);

/* `environment` is NAME=value words, which every rank gets on any host. */
struct ending bench_launch(const struct bench *bench, const char *name, unsigned ranks,
                           const struct words *environment, unsigned limit_seconds);

/* A reproducer's verdict. */
bool ending_is_pass(const struct ending *ending);

/* The name in the folder of the job that does nothing. */
extern const char bench_trial_name[];
