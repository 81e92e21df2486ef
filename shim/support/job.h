/* Who and where this process is. */
#pragma once

#include <limits.h>
#include <stdbool.h>

struct job_text {
    char text[PATH_MAX];
};

/* The rank that the launcher gave this process, or -1. */
int job_rank(void);

/* Whether a launcher has started this process as a rank. */
bool job_is_launched(void);

/* The batch system's job id, or NULL. */
const char *job_id(void);

/* MPICH's launcher exits on an abort, and drops the output that it has not read by then. This waits
 * until it has read stderr, for a second at most, and after that never again. */
void job_await_stderr(void);

/* Exit, and have the launcher end the other ranks, though this one may not have started MPI. */
_Noreturn void job_fail(int status);

struct job_text job_host(void);
struct job_text job_user(void);
struct job_text job_program(void);
