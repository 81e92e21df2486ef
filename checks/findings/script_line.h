/* The line of a Python script that has called MPI through mpi4py. */
#pragma once

#include "checks/findings/source_line.h"

struct script_thread;

struct script_line {
    char function[sizeof((struct call_site *)0)->function];
    char file[sizeof((struct call_site *)0)->file];
    int line; /* 0 if it is not known */
};

/* The interpreter's state for the calling thread, or NULL. The first call asks the loader. */
struct script_thread *script_thread(void);

/* Any thread may ask, as long as that one stays in its MPI call. `thread` may be NULL. */
void script_line_read(struct script_thread *thread, struct script_line *line);

/* If the line is known, it takes the place of the site's. */
void script_line_apply(const struct script_line *line, struct call_site *site);
