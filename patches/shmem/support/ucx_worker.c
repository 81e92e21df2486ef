#include "patches/shmem/support/ucx_worker.h"

#include "shim/libraries/abi/shmem_modules.h"

#include <string.h>
#include <time.h>

struct ucp_worker;
struct ucp_request;

enum { UCS_IN_PROGRESS = 1, LEAST_ERROR = -100 };

static unsigned (*progress)(struct ucp_worker *);
static struct ucp_request *(*flush)(struct ucp_worker *, unsigned flags, void (*done)(void));
static int8_t (*check_status)(struct ucp_request *);
static void (*free_request)(struct ucp_request *);

static any_fn ucx_function(const char *name)
{
    struct object object;
    for (size_t order = 1; object_in_order(order, &object); order++)
        if (strstr(object_file_name(&object), "libucp"))
            return (any_fn)search_list_find(search_list_of(&object), name, "");
    return NULL;
}

unsigned ucx_loaded_version(void)
{
    const char *(*version)(void) = (const char *(*)(void))ucx_function("ucp_get_version_string");
    return version ? version_parse(version()) : 0;
}

/* A context begins with its worker or, since 4.0.3, with an array of them. It grew at that time. */
enum { LEAST_CONTEXT_WITH_ARRAY = 88 };
static bool has_array;

static struct ucp_worker *worker_of(shmem_context context)
{
    struct ucp_worker *const first = *(struct ucp_worker **)context;
    return has_array ? *(struct ucp_worker **)first : first;
}

bool ucx_worker_find(void)
{
    /* Another component, such as ikrit, has other contexts. */
    const struct library *library = library_of(API_SHMEM);
    const char *component = library_variable(library, "mca_spml_base_selected_component");
    progress = (__typeof__(progress))ucx_function("ucp_worker_progress");
    flush = (__typeof__(flush))ucx_function("ucp_worker_flush_nb");
    check_status = (__typeof__(check_status))ucx_function("ucp_request_check_status");
    free_request = (__typeof__(free_request))ucx_function("ucp_request_free");
    has_array = library->version >= VERSION(4, 0, 3);
    const size_t size = variable_size(*shmem_runtime.default_context);
    if (size && has_array != (size >= LEAST_CONTEXT_WITH_ARRAY))
        return false;
    return progress && flush && check_status && free_request && component &&
           memmem(component, variable_size(component), "ucx", sizeof "ucx");
}

bool ucx_worker_drain(void)
{
    enum { MOST_ROUNDS = 256 }; /* four times the queue, so a stream of messages cannot hold us */
    struct ucp_worker *const worker = worker_of(*shmem_runtime.default_context);
    int rounds = 0;
    while (rounds < MOST_ROUNDS && progress(worker))
        rounds++;
    return rounds > 0;
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

static void do_nothing(void)
{
}

/* The default worker is kept going too, since the neighbour may be waiting for it in the same way.
 */
bool ucx_worker_try_quiet(shmem_context context, int64_t patience_ns)
{
    struct ucp_worker *const worker = worker_of(context);
    struct ucp_request *const request = flush(worker, 0, do_nothing);
    if ((uintptr_t)request - (uintptr_t)LEAST_ERROR <= -LEAST_ERROR) /* a status, and no request */
        return !request;
    for (int64_t moved = now_ns();
         check_status(request) == UCS_IN_PROGRESS && now_ns() - moved < patience_ns;) {
        if (progress(worker))
            moved = now_ns();
        if (context != *shmem_runtime.default_context)
            ucx_worker_drain();
    }
    const bool is_complete = check_status(request) == 0;
    free_request(request);
    return is_complete;
}
