/* MPIMEND_HANG_AFTER: each call that may wait leaves a note of itself for the watcher. */
#include "checks/findings/caller.h"
#include "checks/hangs/watcher.h"
#include "shim/catalogue/check.h"
#include "shim/mpi/requests.h"

static PER_THREAD struct watched *own;

static inline uint64_t steps_of(const struct watched *watched)
{
    return atomic_load_explicit(&watched->steps, memory_order_relaxed);
}

/* Only this thread writes the count, so it needs no locked instruction. */
static inline void take_step(struct watched *watched, bool is_progress)
{
    atomic_store_explicit(&watched->steps,
                          steps_of(watched) + (is_progress ? STEP + PROGRESS : STEP),
                          memory_order_release);
}

/* Where a call that polls says whether it has found something. NULL for any other call. */
static inline const int *outcome_of(unsigned family, const struct call *call)
{
    switch (family) {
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

static inline void note_request(struct waiting *waiting, mpi_request request)
{
    waiting->request_count = 1;
    waiting->requests[0] = request;
}

static inline void note_requests(struct waiting *waiting, const struct request_call *call)
{
    const struct mpi_request_cell *given = call->requests ? call->requests : call->inspected;
    if (given && call->symbol->function == CALL_Wait) {
        note_request(waiting, mpi_request_load(given, 0));
        return;
    }
    const int count = waiting->request_count = request_count(call);
    if (count == 1)
        note_request(waiting, given ? mpi_request_load(given, 0) : call->request);
    else if (count > 0 && given)
        memcpy(waiting->requests, given,
               (size_t)(count < MOST_REQUESTS ? count : MOST_REQUESTS) * mpi_handle_size());
}

static inline void leave(struct watched *watched, bool has_progressed)
{
    take_step(watched, has_progressed);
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
    if ((uintptr_t)call < (uintptr_t)frame && steps_of(own) % 2 == 0) {
        own->waiting = outer;
        own->frame = frame;
        take_step(own, true);
    }
    return error;
}

__attribute__((always_inline)) static inline int note_and_pass_on(unsigned family,
                                                                  struct watched *watched,
                                                                  struct call *call,
                                                                  const struct step *next)
{
    struct waiting *const waiting = &watched->waiting;
    action_read_as(family, call, &waiting->action);
    if (family == FAMILY_request)
        note_requests(waiting, AS(request, call));
    else if (family == FAMILY_partition)
        note_request(waiting, AS(partition, call)->request);

    const int *const outcome = outcome_of(family, call);
    watched->frame = call;
    take_step(watched, !outcome);
    const int error = pass_on(call, next);
    if (LIKELY(steps_of(watched) % 2))
        leave(watched, !outcome || error != MPI_SUCCESS || *outcome);
    return error;
}

static int watch(struct call *call, const struct step *next)
{
    struct watched *const watched = own;
    if (UNLIKELY(!watched || steps_of(watched) % 2))
        return watch_rarely(call, next);
    const struct caller caller = caller_of(call);
    struct waiting *const waiting = &watched->waiting;
    waiting->action.site = caller.site;
    waiting->script = caller.is_script ? script_thread() : NULL;
    if (UNLIKELY(frees_its_object(call->symbol))) {
        action_read(call, &waiting->action);
        waiting->ending = roster_of(object_kind_of(call->symbol), waiting->action.object);
    }
    return note_and_pass_on(call->symbol->family, watched, call, next);
}

/* The usual case of a family that has short calls. */
__attribute__((always_inline)) static inline int watch_as(unsigned family, struct call *call,
                                                          const struct step *next)
{
    struct watched *const watched = own;
    if (UNLIKELY(!watched || steps_of(watched) % 2 || !caller_is_program(call)))
        return watch(call, next);
    watched->waiting.action.site = (const char *)call->caller - 1;
    watched->waiting.script = NULL;
    return note_and_pass_on(family, watched, call, next);
}

static int watch_message(struct call *call, const struct step *next)
{
    return watch_as(FAMILY_point_to_point, call, next);
}

static int watch_collective(struct call *call, const struct step *next)
{
    return watch_as(FAMILY_collective, call, next);
}

static int watch_reduction(struct call *call, const struct step *next)
{
    return watch_as(FAMILY_reduce, call, next);
}

static int watch_requests(struct call *call, const struct step *next)
{
    return watch_as(FAMILY_request, call, next);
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
    .hooks = HOOKS(ON_HEAD(point_to_point, BLOCKING, watch_message),
                   ON_HEAD(collective, BLOCKING, watch_collective),
                   ON_HEAD(reduce, BLOCKING, watch_reduction),
                   ON_HEAD(request, ANY_FORM, watch_requests), ON_OTHER_WAITS(watch),
                   ON_HEAD(partition, ANY_FORM, watch), ON_HEAD(start, ANY_FORM, watch)),
    .stopped_hooks = HOOKS(ON_HEAD(start, ANY_FORM, watch_start)),
};
