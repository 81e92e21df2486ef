#include "shim/catalogue/fix.h"

#include <dlfcn.h>
#include <string.h>

extern const struct fix shmem_start_stop;

static const char *keep_the_hook_loaded(void)
{
    struct object object;
    for (size_t order = 1; object_in_order(order, &object); order++)
        if (strstr(object_file_name(&object), "mca_common_ucx") &&
            dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
            fix_engage(&shmem_start_stop);
    return NULL;
}

const struct fix shmem_start_stop = {
    .id = "shmem-start-stop",
    .summary = "Every OpenSHMEM program crashes in shmem_finalize, or at exit",
    .cause = "The UCX component registers a memory hook in libmca_common_ucx and never removes "
             "it. shmem_finalize unloads that library, and the next munmap calls the hook. Before "
             "Open MPI 4.1.3 this needs opal_common_ucx_opal_mem_hooks=1, which then became the "
             "default.",
    .repair = "That library stays loaded. The hooks stay as the site set them.",
    .calls = "shmem_init shmem_init_thread start_pes shmem_finalize",
    .upstream = "https://github.com/open-mpi/ompi/issues/11604",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OSHMEM, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 6)}),
    .after_start = keep_the_hook_loaded,
};
