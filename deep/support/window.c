#include "deep/support/window.h"

#include "deep/support/guard.h"

static bool is_one_node(const struct team *team)
{
    MPI_Comm node;
    int size;
    MPI_Comm_split_type(team->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &size);
    MPI_Comm_free(&node);
    return size == team->size;
}

/* The parts are contiguous, and MPI_PROC_NULL stands for the first that is not empty. */
static void check_shared_query(const struct window *window, int unit)
{
    const MPI_Aint size = (MPI_Aint)window->buffer->size;
    const int ranks[] = {window->target, MPI_PROC_NULL};
    journal_blame("MPI_Win_shared_query");
    for (int i = 0; i < COUNT_OF(ranks); i++) {
        MPI_Aint got_size = 0;
        int got_unit = 0;
        unsigned char *base = NULL;
        MPI_Win_shared_query(window->handle, ranks[i], &got_size, &got_unit, &base);
        expect("the size from MPI_Win_shared_query", got_size, size);
        expect("the unit from MPI_Win_shared_query", got_unit, unit);
        expect("the distance to the base from MPI_Win_shared_query",
               (intptr_t)base - (intptr_t)window->buffer->bytes,
               ((i ? 0 : window->target) - window->team->rank) * size);
    }
}

static void attach(struct window *window)
{
    MPI_Aint own, *addresses = NEW(MPI_Aint, window->team->size);
    MPI_Win_attach(window->handle, window->buffer->bytes, (MPI_Aint)window->buffer->size);
    MPI_Get_address(window->buffer->address, &own);
    MPI_Allgather(&own, 1, MPI_AINT, addresses, 1, MPI_AINT, window->team->comm);
    window->displacement = addresses[window->target];
}

/* Over a part of an array, such a window has a base that is less aligned than malloc's. */
static void create(struct window *window, int unit)
{
    const int skipped = roll("skipped", 4) * unit;
    tell("its base is %d bytes past a multiple of 16", skipped % 16);
    MPI_Win_create(window->buffer->bytes + skipped, (MPI_Aint)window->buffer->size - skipped, unit,
                   MPI_INFO_NULL, window->team->comm, &window->handle);
    window->displacement -= skipped / unit;
}

void window_open(struct window *window)
{
    static const char *const makers[] = {"MPI_Win_create", "MPI_Win_allocate",
                                         "MPI_Win_allocate_shared", "MPI_Win_create_dynamic"};
    static const char *const epochs[] = {"MPI_Win_fence", "MPI_Win_post and MPI_Win_start",
                                         "MPI_Win_lock", "MPI_Win_lock_all"};
    static const int units[] = {1, 1, 4, 8};
    const MPI_Aint size = (MPI_Aint)window->buffer->size;
    const int unit = PICK("unit", units);
    MPI_Comm comm = window->team->comm;
    void *memory = NULL;
    window->kind = (enum window_kind)roll("window", COUNT_OF(makers));
    if (window->kind == WINDOW_SHARED && !is_one_node(window->team))
        window->kind = WINDOW_ALLOCATED;
    window->displacement = -window->buffer->start / unit;
    tell("the window is from %s, and the epoch from %s", makers[window->kind],
         epochs[window->epoch]);
    tell("the target is %d", window->target);

    journal_blame(makers[window->kind]);
    if (window->kind == WINDOW_CREATED)
        create(window, unit);
    else if (window->kind == WINDOW_ALLOCATED)
        MPI_Win_allocate(size, unit, MPI_INFO_NULL, comm, &memory, &window->handle);
    else if (window->kind == WINDOW_SHARED)
        MPI_Win_allocate_shared(size, unit, MPI_INFO_NULL, comm, &memory, &window->handle);
    else
        MPI_Win_create_dynamic(MPI_INFO_NULL, comm, &window->handle);
    guard_window(window->handle);

    if (memory)
        buffer_move(window->buffer, memory);
    if (window->kind == WINDOW_SHARED)
        check_shared_query(window, unit);
    else if (window->kind == WINDOW_DYNAMIC)
        attach(window);
    journal_blame(NULL);
}

void window_close(struct window *window)
{
    if (window->kind == WINDOW_DYNAMIC)
        MPI_Win_detach(window->handle, window->buffer->bytes);
    MPI_Win_free(&window->handle);
}

void window_own_begin(const struct window *window)
{
    if (window->epoch >= EPOCH_LOCK)
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, window->team->rank, 0, window->handle);
}

void window_own_end(const struct window *window)
{
    if (window->epoch >= EPOCH_LOCK)
        MPI_Win_unlock(window->team->rank, window->handle);
}

static bool is_target(const struct window *window)
{
    return !window->has_all_as_origins || window->target == window->team->rank;
}

static void post_and_start(const struct window *window)
{
    MPI_Group all, origin, target;
    MPI_Comm_group(window->team->comm, &all);
    MPI_Group_incl(all, 1, &window->origin, &origin);
    MPI_Group_incl(all, 1, &window->target, &target);
    if (is_target(window))
        MPI_Win_post(window->has_all_as_origins ? all : origin, 0, window->handle);
    MPI_Win_start(target, 0, window->handle);
    MPI_Group_free(&all);
    MPI_Group_free(&origin);
    MPI_Group_free(&target);
}

void window_epoch_begin(const struct window *window)
{
    if (window->epoch >= EPOCH_LOCK)
        MPI_Barrier(window->team->comm);
    switch (window->epoch) {
    case EPOCH_FENCE:
        MPI_Win_fence(roll("assertions", 2) ? MPI_MODE_NOPRECEDE : 0, window->handle);
        break;
    case EPOCH_POST_START:
        post_and_start(window);
        break;
    case EPOCH_LOCK:
        MPI_Win_lock(roll("exclusive", 2) ? MPI_LOCK_EXCLUSIVE : MPI_LOCK_SHARED, window->target, 0,
                     window->handle);
        break;
    case EPOCH_LOCK_ALL:
        MPI_Win_lock_all(0, window->handle);
        break;
    }
}

void window_epoch_end(const struct window *window)
{
    switch (window->epoch) {
    case EPOCH_FENCE:
        MPI_Win_fence(roll("assertions", 2) ? MPI_MODE_NOSUCCEED : 0, window->handle);
        break;
    case EPOCH_POST_START:
        MPI_Win_complete(window->handle);
        if (is_target(window))
            MPI_Win_wait(window->handle);
        break;
    case EPOCH_LOCK:
        MPI_Win_unlock(window->target, window->handle);
        break;
    case EPOCH_LOCK_ALL:
        MPI_Win_unlock_all(window->handle);
        break;
    }
    if (window->epoch >= EPOCH_LOCK)
        MPI_Barrier(window->team->comm);
}
