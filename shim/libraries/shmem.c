/* Which OpenSHMEM this is. */
#include "functions/shmem.h"
#include "shim/libraries/library.h"

static bool identify(struct library *library)
{
    open_mpi_describe(library, LIBRARY_OSHMEM, library_variable(library, "oshmem_version_string"));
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

const struct api_facts shmem_facts = {
    .name = "OpenSHMEM",
    .calls = &shmem_calls,
    .anchor = "oshmem_version_string",
    .absent_error = -1,
    .identify = identify,
    .is_running = is_running,
    .has_component = has_component,
};
