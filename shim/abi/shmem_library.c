/* Which OpenSHMEM this is, and how it starts and stops. */
#include "calls/shmem.h"
#include "shim/library.h"
#include "shim/lifecycle.h"

#include <stdio.h>

static bool identify(struct library *library)
{
    const char *version = library_variable(library, "oshmem_version_string");
    library->kind = LIBRARY_OSHMEM;
    library->version = version_parse(version);
    snprintf(library->title, sizeof library->title, "Open MPI's OpenSHMEM %s", version);
    return true;
}

static bool is_running(void)
{
    const bool *initialized = library_variable(library_of(API_SHMEM), "oshmem_shmem_initialized");
    return initialized && *initialized;
}

static bool has_component(const struct object *object)
{
    return mpi_facts.has_component(object);
}

static int start(struct shmem_start_call *call, const struct step *next)
{
    lifecycle_before_start(API_SHMEM);
    const int error = pass_on(call, next);
    lifecycle_after_start(API_SHMEM, error == 0);
    return error;
}

static int stop(struct shmem_start_call *call, const struct step *next)
{
    lifecycle_before_stop(API_SHMEM);
    const int error = pass_on(call, next);
    lifecycle_after_stop(API_SHMEM);
    return error;
}

const struct api_facts shmem_facts = {
    .name = "OpenSHMEM",
    .calls = &shmem_calls,
    .anchor = "oshmem_version_string",
    .twin_prefix = "p",
    .absent_error = -1,
    .identify = identify,
    .is_running = is_running,
    .has_component = has_component,
    .lifecycle = HOOKS(ON(shmem_init, start), ON(shmem_finalize, stop)),
};
