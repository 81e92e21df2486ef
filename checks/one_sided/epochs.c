/* The calls that begin and end a window's epochs. An epoch counts from the return of the call that
 * begins it, to the start of the one that ends it. */
#include "checks/one_sided/window.h"
#include "shim/catalogue/check.h"

#include <stdlib.h>

const struct rule epoch_unbalanced = {"epoch-unbalanced",
                                      "a synchronisation that does not fit the open epochs"};
const struct rule epoch_assertion = {"epoch-assertion",
                                     "an assertion or lock type that is invalid, or is untrue"};
const struct rule window_busy = {"window-busy", "a window that is freed with work pending"};

/* The open epoch in which this rank accesses others, or NULL. */
static const char *open_access(const struct window *window)
{
    if (window->locks_all)
        return "still locked by MPI_Win_lock_all";
    if (window->locks)
        return "still locked by MPI_Win_lock";
    if (window->is_started)
        return "still in the epoch of MPI_Win_start";
    return window->has_fence_work ? "still transferring since MPI_Win_fence" : NULL;
}

static void require(const struct epoch_call *call, bool holds, const char *state,
                    const char *expected)
{
    if (UNLIKELY(!holds))
        FINDING(&epoch_unbalanced, .call = call->symbol->name, .argument = "the window",
                .value = state, .expected = expected);
}

static void require_no_access(const struct epoch_call *call, const struct window *window)
{
    const char *state = open_access(window);
    require(call, !state, state, "the end of that epoch first");
}

static void judge_assertion(const struct epoch_call *call, int allowed, const char *names)
{
    if (call->assertion & ~allowed)
        FINDING(&epoch_assertion, .call = call->symbol->name, .argument = "assert",
                .value = PHRASE("%d", call->assertion), .expected = PHRASE("0 or %s", names));
}

static void before_fence(const struct epoch_call *call, struct window *window)
{
    judge_assertion(call,
                    MPI_MODE_NOSTORE | MPI_MODE_NOPUT | MPI_MODE_NOPRECEDE | MPI_MODE_NOSUCCEED,
                    "any of MPI_MODE_NOSTORE, _NOPUT, _NOPRECEDE and _NOSUCCEED");
    if (atomic_exchange(&window->has_fence_work, false) && call->assertion & MPI_MODE_NOPRECEDE)
        FINDING(&epoch_assertion, .call = call->symbol->name, .argument = "assert",
                .value = "MPI_MODE_NOPRECEDE",
                .expected = "no such assertion, as this fence completes a transfer");
    require_no_access(call, window);
    require(call, !window->is_posted, "still exposed by MPI_Win_post", "MPI_Win_wait first");
}

static void before_lock(const struct epoch_call *call, const struct window *window)
{
    judge_assertion(call, MPI_MODE_NOCHECK, "MPI_MODE_NOCHECK");
    if (call->lock_type != MPI_LOCK_SHARED && call->lock_type != MPI_LOCK_EXCLUSIVE)
        FINDING(&epoch_assertion, .call = call->symbol->name, .argument = "lock_type",
                .value = PHRASE("%d", call->lock_type),
                .expected = "MPI_LOCK_SHARED or MPI_LOCK_EXCLUSIVE");
    if (!judge_target(call->symbol, window, call->target))
        return;
    if (window->targets[call->target] & TARGET_LOCKED)
        require(call, false, PHRASE("already locked at rank %d", call->target),
                "MPI_Win_unlock first");
    else if (window->locks_all || window->is_started || window->has_fence_work)
        require_no_access(call, window);
}

static void before_unlock(const struct epoch_call *call, struct window *window)
{
    if (!judge_target(call->symbol, window, call->target))
        return;
    if (atomic_fetch_and(&window->targets[call->target], (uint8_t)~TARGET_LOCKED) & TARGET_LOCKED)
        window->locks--;
    else
        require(call, false, PHRASE("not locked at rank %d", call->target), "MPI_Win_lock first");
}

static void before_free(const struct epoch_call *call, const struct window *window)
{
    const char *state = window->is_posted ? "still exposed by MPI_Win_post" : open_access(window);
    if (state)
        FINDING(&window_busy, .call = call->symbol->name, .argument = "the window", .value = state,
                .expected = "the end of that epoch first");
}

static void before(const struct epoch_call *call, struct window *window)
{
    const bool is_passive = window->locks || window->locks_all;
    switch (call->symbol->function) {
    case CALL_Win_fence:
        before_fence(call, window);
        break;
    case CALL_Win_post:
        judge_assertion(call, MPI_MODE_NOCHECK | MPI_MODE_NOSTORE | MPI_MODE_NOPUT,
                        "any of MPI_MODE_NOCHECK, _NOSTORE and _NOPUT");
        require(call, !window->is_posted, "still exposed by MPI_Win_post", "MPI_Win_wait first");
        break;
    case CALL_Win_start:
    case CALL_Win_lock_all:
        judge_assertion(call, MPI_MODE_NOCHECK, "MPI_MODE_NOCHECK");
        require_no_access(call, window);
        break;
    case CALL_Win_complete:
        require(call, atomic_exchange(&window->is_started, false), "in no epoch of MPI_Win_start",
                "that call first");
        for (int rank = 0; rank < window->size; rank++)
            if (window->targets[rank] & TARGET_STARTED)
                window->targets[rank] &= (uint8_t)~TARGET_STARTED;
        break;
    case CALL_Win_test:
        judge_pointer(call->symbol, "flag", call->flag, "an int");
        /* fall through */
    case CALL_Win_wait:
        require(call, window->is_posted, "not exposed", "MPI_Win_post first");
        break;
    case CALL_Win_lock:
        before_lock(call, window);
        break;
    case CALL_Win_unlock:
        before_unlock(call, window);
        break;
    case CALL_Win_unlock_all:
        require(call, atomic_exchange(&window->locks_all, false), "not locked at all ranks",
                "MPI_Win_lock_all first");
        break;
    case CALL_Win_free:
        before_free(call, window);
        break;
    default: /* the flushes; those of all ranks have the target 0 */
        if (judge_target(call->symbol, window, call->target))
            require(call, is_passive, "not locked", "MPI_Win_lock or MPI_Win_lock_all first");
        break;
    }
}

/* If its ranks cannot be had, every rank counts as a target. */
static void note_started(const struct epoch_call *call, struct window *window)
{
    int count = 0;
    mpi_group all = MPI_GROUP_NULL;
    mpi_Group_size(call->group, &count);
    int *const ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
    for (int i = 0; ranks && i < count; i++)
        ranks[i] = i;
    const bool is_known =
        ranks && mpi_Win_get_group(call->window, &all) == MPI_SUCCESS &&
        mpi_Group_translate_ranks(call->group, count, ranks, all, ranks + count) == MPI_SUCCESS;
    for (int i = 0; i < (is_known ? count : window->size); i++) {
        const int rank = is_known ? ranks[count + i] : i;
        if (rank >= 0 && rank < window->size)
            window->targets[rank] |= TARGET_STARTED;
    }
    if (all != MPI_GROUP_NULL)
        mpi_Group_free(&all);
    free(ranks);
    window->is_started = true;
}

static void after(const struct epoch_call *call, struct window *window)
{
    switch (call->symbol->function) {
    case CALL_Win_fence:
        window->is_fenced = !(call->assertion & MPI_MODE_NOSUCCEED);
        break;
    case CALL_Win_post:
        window->is_posted = true;
        break;
    case CALL_Win_start:
        note_started(call, window);
        break;
    case CALL_Win_wait:
    case CALL_Win_test:
        if (!call->flag || *call->flag)
            window->is_posted = false;
        break;
    case CALL_Win_lock:
        if (call->target >= 0 && call->target < window->size &&
            !(atomic_fetch_or(&window->targets[call->target], TARGET_LOCKED) & TARGET_LOCKED))
            window->locks++;
        break;
    case CALL_Win_lock_all:
        window->locks_all = true;
        break;
    default:
        break;
    }
}

static int watch(struct epoch_call *call, const struct step *next)
{
    const struct epoch_call given = *call;
    struct window *const window =
        window_of(call->symbol, call->handle ? mpi_win_load(call->handle, 0) : call->window);
    if (window)
        before(&given, window);
    const int error = pass_on(call, next);
    if (window && error == MPI_SUCCESS)
        after(&given, window);
    return error;
}

const struct check epochs_check = {
    .api = API_MPI,
    .hooks = HOOKS(ON_FAMILY(epoch, watch)),
};
