#include "shim/catalogue/bypass.h"

#include "shim/catalogue/lifecycle.h"
#include "shim/catalogue/require.h"
#include "shim/loader/dynamic.h"
#include "shim/settings/settings.h"
#include "shim/support/job.h"
#include "shim/support/log.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t first_process;
static atomic_bool has_told, must_fail;

static bool is_mpi(const struct object *object)
{
    struct mpi_layout layout;
    return object_export(object, "PMPI_Initialized") && mpi_layout_of(object, &layout);
}

static bool was_started(const struct object *object)
{
    int started = 0;
    if (is_mpi(object))
        ((int (*)(int *))object_export(object, "PMPI_Initialized"))(&started);
    return started;
}

static void check(const struct object *object)
{
    if (!was_started(object) || !lifecycle_is_first_copy() || atomic_exchange(&has_told, true))
        return;
    const bool is_wanted =
        settings()->fix != TOGGLE_OFF || settings()->check != CHECK_OFF || settings()->hang_after;
    const bool is_whole = !lifecycle_program_has_called(API_MPI);
    const struct fix *required = require_first(API_MPI);
    const char *const effect = is_whole ? "No fix or check has seen its calls"
                                        : "Fixes and checks have seen only some of its calls";
#define BYPASSED "this process bypassed the preload to start %s, as ctypes and cffi do. %s"
    must_fail = required != NULL;
    if (required)
        log_fatal(BYPASSED ", and the fix %s is required", object->path, effect, required->id);
    else if (is_whole && is_wanted && job_rank() <= 0)
        log_warning(BYPASSED, object->path, effect);
    else
        log_note(BYPASSED, object->path, effect);
}

void bypass_check_before_dlclose(void *handle)
{
    const struct link_map *map = NULL;
    struct object object;
    if (handle && !lifecycle_has_seen_start() && dlinfo(handle, RTLD_DI_LINKMAP, &map) == 0 &&
        object_at((uintptr_t)map->l_ld, &object))
        check(&object);
}

/* A second exit goes on with the handlers that are left, and flushes the program's output. */
static void turn_into_failure(int status, void *unused)
{
    (void)unused;
    if (status == EXIT_SUCCESS)
        exit(EXIT_FAILURE);
}

__attribute__((constructor)) static void note_process(void)
{
    first_process = getpid();
}

/* Not in a forked child, where a thread that is gone may hold the loader's list of objects. */
__attribute__((destructor)) static void check_at_exit(void)
{
    struct object object;
    if (getpid() != first_process)
        return;
    if (!lifecycle_has_seen_start() && object_find(is_mpi, &object))
        check(&object);
    if (must_fail)
        on_exit(turn_into_failure, NULL);
}
