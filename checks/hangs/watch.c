/* MPIMEND_HANG_AFTER: each call that may wait leaves a note of itself for the watcher. */
#include "checks/findings/caller.h"
#include "checks/hangs/watcher.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/requests.h"

static PER_THREAD struct watched *own;

/* Only this thread writes the count, so it needs no locked instruction. */
static inline void count_up(_Atomic(uint64_t) *count)
{
    atomic_store_explicit(count, atomic_load_explicit(count, memory_order_relaxed) + 1,
                          memory_order_release);
}

/* Where a call that polls says whether it has found something. NULL for any other call. */
static const int *outcome_of(const struct call *call)
{
    switch (call->symbol->family) {
    case FAMILY_request:
        if (AS(request, call)->flag || call->symbol->function == CALL_Waitsome)
            return AS(request, call)->flag;
        return AS(request, call)->outcount;
    case FAMILY_probe:
        return AS(probe, call)->flag;
    case FAMILY_epoch:
        return AS(epoch, call)->flag;
    case FAMILY_partition:
        return AS(partition, call)->flag;
    default:
        return NULL;
    }
}

static void note_requests(struct waiting *waiting, const struct call *head)
{
    struct mpi_request_cell *const cells = (struct mpi_request_cell *)waiting->requests;
    if (head->symbol->family == FAMILY_partition) {
        waiting->request_count = 1;
        mpi_request_store(cells, 0, AS(partition, head)->request);
        return;
    }
    const struct request_call *call = AS(request, head);
    const struct mpi_request_cell *given = call->requests ? call->requests : call->inspected;
    const int count = waiting->request_count = request_count(call);
    if (count == 1)
        waiting->requests[0] = given ? mpi_request_load(given, 0) : call->request;
    else if (count > 0 && given)
        memcpy(cells, given,
               (size_t)(count < MOST_REQUESTS ? count : MOST_REQUESTS) * mpi_handle_size());
}

static inline void leave(struct watched *watched, bool has_progressed)
{
    count_up(&watched->steps);
    if (has_progressed)
        count_up(&watched->progress);
    atomic_signal_fence(memory_order_seq_cst);
    if (UNLIKELY(atomic_load_explicit(&watched->needs_attention, memory_order_relaxed)))
        watcher_report(watched, has_progressed);
}

static int watch(struct call *call, const struct step *next);

/* A thread's first call, or one that it makes inside another, from a callback. If the stack is no
 * deeper than it was in that other call, the program has left that by longjmp or an exception. */
__attribute__((noinline)) static int watch_rarely(struct call *call, const struct step *next)
{
    if (!own)
        return watcher_admit(&own) ? watch(call, next) : pass_on(call, next);
    const void *const frame = own->frame;
    const struct waiting outer = own->waiting;
    leave(own, true);
    const int error = watch(call, next);
    if ((uintptr_t)call < (uintptr_t)frame && own->steps % 2 == 0) {
        own->waiting = outer;
        own->frame = frame;
        count_up(&own->steps);
    }
    return error;
}

static int watch(struct call *call, const struct step *next)
{
    struct watched *const watched = own;
    if (UNLIKELY(!watched || atomic_load_explicit(&watched->steps, memory_order_relaxed) % 2))
        return watch_rarely(call, next);

    const struct symbol *symbol = call->symbol;
    struct waiting *const waiting = &watched->waiting;
    const struct caller caller = caller_of(call);
    action_read(call, &waiting->action);
    waiting->action.site = caller.site;
    waiting->script = caller.is_script ? script_thread() : NULL;
    if (symbol->family == FAMILY_request || symbol->family == FAMILY_partition)
        note_requests(waiting, call);
    else if (UNLIKELY(frees_its_object(symbol)))
        waiting->ending = roster_of(object_kind_of(symbol), waiting->action.object);

    const int *const outcome = outcome_of(call);
    watched->frame = call;
    if (!outcome)
        count_up(&watched->progress);
    count_up(&watched->steps);
    const int error = pass_on(call, next);
    if (LIKELY(atomic_load_explicit(&watched->steps, memory_order_relaxed) % 2))
        leave(watched, !outcome || error != MPI_SUCCESS || *outcome);
    return error;
}

static int watch_start(struct call *call, const struct step *next)
{
    watcher_start();
    return watch(call, next);
}

static void after_start(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (world_exists())
        mpi_Query_thread(&level);
    watcher_expects_threads = level == MPI_THREAD_MULTIPLE;
    watcher_start();
}

static bool is_on(void)
{
    return settings()->hang_after > 0;
}

const struct check hang_check = {
    .api = API_MPI,
    .is_on = is_on,
    .is_first = true,
    .after_start = after_start,
    .hooks = HOOKS(ON_WAITING_CALLS(watch), ON_HEAD(request, ANY_FORM, watch),
                   ON_HEAD(partition, ANY_FORM, watch), ON_HEAD(start, ANY_FORM, watch)),
    .stopped_hooks = HOOKS(ON_HEAD(start, ANY_FORM, watch_start)),
};
