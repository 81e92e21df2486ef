/* The site's file of NAME=value lines. */
#pragma once

#include "shim/support/job.h"

/* etc/mpimend.conf under the prefix that this code was loaded from; empty if that is unknown. */
struct job_text site_file_path(void);

struct site_reader {
    void (*setting)(const char *name, const char *value, unsigned line);
    void (*mistake)(const char *what, unsigned line); /* line 0: the file as a whole */
};

/* A missing file is not a mistake. */
void site_file_read(const char *path, const struct site_reader *reader);

/* Cut the white space off both ends, in place. */
char *text_trim(char *text);
