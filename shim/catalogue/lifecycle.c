#include "shim/catalogue/lifecycle.h"

#include "calls/shmem.h"
#include "shim/catalogue/announce.h"
#include "shim/catalogue/registry.h"
#include "shim/catalogue/require.h"
#include "shim/catalogue/summary.h"
#include "shim/support/log.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>

static atomic_uint starts_under_way[API_COUNT];
static atomic_bool is_announced[API_COUNT], program_has_called[API_COUNT], has_seen_start;
static PER_THREAD bool is_in_start;

static struct session {
    mpi_session handle;
    struct session *next;
} * sessions;
static pthread_mutex_t sessions_lock = PTHREAD_MUTEX_INITIALIZER;

static void run(void (*action)(void))
{
    const int host_errno = errno;
    if (action)
        action();
    errno = host_errno;
}

static void run_checks(enum api api, bool starting)
{
    for (size_t i = 0; all_checks[i]; i++)
        if (check_is_on(all_checks[i]) && all_checks[i]->api == api)
            run(starting ? all_checks[i]->after_start : all_checks[i]->before_stop);
}

static void start_all(const struct library *library)
{
    const int host_errno = errno;
    registry_start(library);
    errno = host_errno;
    require_check(library);
    run_checks(library->api, true);
}

static void stop_all(enum api api)
{
    for (size_t i = 0; all_fixes[i]; i++)
        if (registry_mode(i) == FIX_ACTIVE && fix_api(all_fixes[i]) == api)
            run(all_fixes[i]->before_stop);
    run_checks(api, false);
}

static void announce_once(const struct library *library)
{
    if (library_state(library->api) == LIBRARY_RUNNING &&
        !atomic_exchange(&is_announced[library->api], true))
        announce_fixes(library);
}

/* A library below MPI is found when one of its calls reaches us, and that may never happen. */
static void meet_required(const struct library *above)
{
    for (enum api api = 0; api < API_COUNT; api++) {
        if (api_facts(api)->is_running || !require_first(api))
            continue;
        const struct library *library = lifecycle_meet(api, above->search_list);
        if (library || (library = lifecycle_meet(api, search_list_global())))
            announce_once(library);
    }
}

static void begin_life(enum api api)
{
    if (!library_change_state(api, LIBRARY_LOADED, LIBRARY_STARTING))
        return;
    start_all(library_of(api));
    library_change_state(api, LIBRARY_STARTING, LIBRARY_RUNNING);
    routes_forget();
}

static void adopt(enum api api, const struct object *object)
{
    const struct api_facts *facts = api_facts(api);
    struct library *const found = library_identify(api, object);
    if (!found) {
        if (library_change_state(api, LIBRARY_UNSEEN, LIBRARY_FOREIGN))
            log_note("%s is not a known %s library; its calls are passed through", object->path,
                     facts->name);
        require_refuse(api, object, "mpimend does not know this library");
        return;
    }
    summary_begin();
    registry_decide(found);
    library_publish(found);
    if (!library_change_state(api, LIBRARY_UNSEEN,
                              facts->is_running ? LIBRARY_LOADED : LIBRARY_RUNNING))
        return;
    const struct library *library = library_of(api);
    if (log_is_verbose())
        log_event("stack",
                  LOG_FIELDS(LOG_TEXT("library", library->title), LOG_TEXT("path", object->path)),
                  "found %s in %s%s%s", library->title, object->path,
                  library->record ? ", whose faults are known from the record "
                  : library_is_known(library) || library->vendor
                      ? ""
                      : ", which we do not know: it is passed through",
                  library->record ? library->record->path.text : "");
    if (facts->is_running)
        require_check(library);
    else
        start_all(library);
}

const struct library *lifecycle_meet(enum api api, search_list within)
{
    /* A fix that prepares itself may call the library, and that may call us. */
    static PER_THREAD bool is_adopting[API_COUNT];
    static _Atomic(uintptr_t) last_told[API_COUNT];
    const struct api_facts *facts = api_facts(api);
    struct object object;
    if (is_adopting[api] || !object_at(search_list_find(within, facts->anchor, ""), &object))
        return NULL;
    if (!library_claim(api, &object)) {
        if (atomic_exchange(&last_told[api], object.start) != object.start)
            log_note("%s is a second %s in this process, and is passed through", object.path,
                     facts->name);
        require_refuse(api, &object, "it is the second such library in this process");
        return NULL;
    }
    if (library_state(api) == LIBRARY_UNSEEN) {
        is_adopting[api] = true;
        adopt(api, &object);
        is_adopting[api] = false;
        routes_forget();
    }
    if (lifecycle_may_start_unseen(api) && facts->is_running())
        begin_life(api);
    return library_of(api);
}

/* With a site's copy and a user's both preloaded, the first does the work. */
bool lifecycle_is_first_copy(void)
{
    const uintptr_t first = search_list_find(search_list_global(), "mpimend_version", "");
    return !first || object_is_ours(first);
}

void lifecycle_note_program_call(const struct library *library)
{
    program_has_called[library->api] = true;
    announce_once(library);
}

bool lifecycle_program_has_called(enum api api)
{
    return program_has_called[api];
}

bool lifecycle_has_seen_start(void)
{
    return has_seen_start;
}

bool lifecycle_may_start_unseen(enum api api)
{
    return library_state(api) == LIBRARY_LOADED && starts_under_way[api] == 0;
}

bool lifecycle_is_in_start(void)
{
    return is_in_start;
}

static void release(enum api api)
{
    registry_release(api);
    is_announced[api] = false;
}

void lifecycle_after_dlclose(void)
{
    for (enum api api = 0; api < API_COUNT; api++)
        library_forget_if_unloaded(api, release);
    routes_forget();
}

mpi_session lifecycle_session(void)
{
    pthread_mutex_lock(&sessions_lock);
    mpi_session handle = sessions ? sessions->handle : NULL;
    pthread_mutex_unlock(&sessions_lock);
    return handle;
}

static void note_session(mpi_session handle, bool is_open)
{
    struct session *const opened = is_open ? calloc(1, sizeof *opened) : NULL;
    pthread_mutex_lock(&sessions_lock);
    struct session **link = &sessions;
    while (*link && (is_open || (*link)->handle != handle))
        link = &(*link)->next;
    struct session *const closed = *link;
    if (opened)
        opened->handle = handle;
    *link = closed ? closed->next : opened;
    pthread_mutex_unlock(&sessions_lock);
    free(closed);
}

/* Of sessions that start in several threads, the first makes the fixes ready. The others wait for
 * that, as the library has just made them wait for its own start. */
static void after_start(enum api api, bool started)
{
    if (started) {
        is_in_start = true;
        begin_life(api);
        is_in_start = false;
        while (library_state(api) == LIBRARY_STARTING)
            sched_yield();
        const int host_errno = errno;
        int ranks = 0;
        if (api == API_MPI && world_exists() &&
            mpi_Comm_size(MPI_COMM_WORLD, &ranks) == MPI_SUCCESS && ranks > 1)
            world_of_several = MPI_COMM_WORLD;
        announce_once(library_of(api));
        meet_required(library_of(api));
        summary_record_job();
        errno = host_errno;
    }
    starts_under_way[api]--;
    routes_forget();
}

static int stop(struct call *call, const struct step *next)
{
    const enum api api = call->symbol->api;
    if (library_state(api) == LIBRARY_RUNNING)
        stop_all(api);
    const int error = pass_on(call, next);
    for (size_t i = 0; all_services[i] && api == API_MPI; i++)
        run(all_services[i]->after_stop);
    library_change_state(api, LIBRARY_RUNNING, LIBRARY_LOADED);
    routes_forget();
    return error;
}

static int start_mpi(struct start_call *call, const struct step *next)
{
    has_seen_start = true;
    starts_under_way[API_MPI]++;
    const int error = pass_on(call, next);
    if (call->session && error == MPI_SUCCESS)
        note_session(mpi_session_load(call->session, 0), true);
    after_start(API_MPI, lifecycle_session() || world_exists());
    return error;
}

/* MPI runs until its world and all of its sessions have ended. */
static int stop_mpi(struct start_call *call, const struct step *next)
{
    mpi_session session = call->session ? mpi_session_load(call->session, 0) : NULL;
    if (session)
        note_session(session, false);
    const bool goes_on =
        lifecycle_session() || (call->symbol->function != CALL_Finalize && world_exists());
    const int error = goes_on ? pass_on(call, next) : stop(&call->head, next);
    if (session && error != MPI_SUCCESS && mpi_session_load(call->session, 0) == session)
        note_session(session, true);
    if (!goes_on && lifecycle_session()) /* it failed, or another thread has just started one */
        begin_life(API_MPI);
    return error;
}

static int start_shmem(struct shmem_start_call *call, const struct step *next)
{
    has_seen_start = true;
    starts_under_way[API_SHMEM]++;
    const int error = pass_on(call, next);
    after_start(API_SHMEM, error == 0);
    return error;
}

static int stop_shmem(struct shmem_start_call *call, const struct step *next)
{
    return stop(&call->head, next);
}

const struct hook lifecycle_hooks[] = {
    ON(Init, start_mpi),
    ON(Init_thread, start_mpi),
    ON(Session_init, start_mpi),
    ON(Finalize, stop_mpi),
    ON(Session_finalize, stop_mpi),
    ON(shmem_init, start_shmem),
    ON(shmem_finalize, stop_shmem),
    {0},
};
