#include "calls/opal.h"
#include "shim/catalogue/fix.h"

#include <limits.h>
#include <stdio.h>
#include <unistd.h>

extern const struct fix win_sibling_file;

/* The second is its name in the first releases of 3.1. */
static bool is_for_window(const char *path)
{
    const char *name = basename(path);
    return strncmp(name, "osc_rdma.", strlen("osc_rdma.")) == 0 ||
           strncmp(name, "window_", strlen("window_")) == 0;
}

/* One rank of the node makes the file, and tells the others its name. */
static int name_by_process(struct segment_call *call, const struct step *next)
{
    char path[PATH_MAX];
    if (!call->path || !is_for_window(call->path))
        return pass_on(call, next);
    if ((size_t)snprintf(path, sizeof path, "%s.%d", call->path, getpid()) >= sizeof path)
        fix_give_up(&win_sibling_file, "the path of the window's file is too long");
    else if (fix_engage(&win_sibling_file))
        call->path = path;
    return pass_on(call, next);
}

const struct fix win_sibling_file = {
    .id = "win-sibling-file",
    .summary = "Windows that the parts of a split communicator make at the same time share their "
               "memory, or fail with MPI_ERR_WIN",
    .cause = "Open MPI's osc/rdma component names a window's shared memory after the context id. "
             "Communicators that have no process in common can have the same id.",
    .repair = "The name also gets the id of the process that makes the file, as in Open MPI 5.",
    .calls = "MPI_Win_create MPI_Win_create_dynamic MPI_Win_allocate",
    .upstream = "https://github.com/open-mpi/ompi/commit/9bcc823697",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(3, 1, 0), .fixed_in = VERSION(5, 0, 0)}),
    .hooks = HOOKS(ON_FORMS(opal_shmem_segment_create, BLOCKING | INNER_CALLS, name_by_process)),
};
