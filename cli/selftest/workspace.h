/* The site's compiler and launcher, and a folder to use them in. */
#pragma once

#include "cli/selftest/reproducer.h"

struct workspace {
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
bool workspace_open(struct workspace *workspace, const char *parent_folder);
void workspace_close(struct workspace *workspace);

/* The path of a file in the folder. A new string. */
char *workspace_path(const struct workspace *workspace, const char *name);

bool workspace_has_header(const struct workspace *workspace, const char *header);
bool workspace_can_start(struct workspace *workspace, unsigned ranks);

struct ending workspace_build(const struct workspace *workspace, const char *name,
                              const char *source, const struct words *links);

/* `environment` is NAME=value words, which every rank gets on any host. */
struct ending workspace_launch(const struct workspace *workspace, const char *name, unsigned ranks,
                               const struct words *environment, unsigned limit_seconds);

/* The word LD_PRELOAD=... for such an environment. A new string. */
char *workspace_preload(bool is_bare);

/* A reproducer's verdict. */
bool ending_is_pass(const struct ending *ending);

/* The name in the folder of the job that does nothing. */
extern const char workspace_trial_name[];
