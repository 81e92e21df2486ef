/* MPICH's control variables. */
#pragma once

#include "shim/support/base.h"

/* What the environment gives one, under any of MPICH's prefixes. NULL if that is nothing, an empty
 * text or "auto". `name` has no prefix. */
const char *mpich_parameter_text(const char *name);

/* An int variable of the running library, reached through MPI_T. The environment is left alone,
 * since the library's threads may be reading it. */
struct mpich_parameter {
    void *handle; /* NULL if the library has no such variable */
    int given;    /* its value at the start */
};

/* For after_start. It does nothing the second time. */
void mpich_parameter_open(struct mpich_parameter *parameter, const char *name);

/* Its value now. */
int mpich_parameter_read(const struct mpich_parameter *parameter);

void mpich_parameter_write(const struct mpich_parameter *parameter, int value);

/* Whether the running library has a text variable of this name, and it is empty. */
bool mpich_parameter_is_empty(const char *name);

/* Whether Hydra says that all ranks are on this host. */
bool mpich_job_is_on_one_host(void);

/* Whether other threads may be in the library at the same time. */
bool mpich_has_threads(void);
