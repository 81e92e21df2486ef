#include "patches/request/requests.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>

/* MPI lets only one thread use a request at a time, so the lock guards the tree and the claims. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static atomic_size_t tracked_count;

static int by_handle(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const struct tracked *)left)->handle;
    const uintptr_t b = (uintptr_t)((const struct tracked *)right)->handle;
    return (a > b) - (a < b);
}

bool requests_track(struct tracked *tracked)
{
    tracked->active = tracked->start ? MPI_REQUEST_NULL : tracked->handle;
    tracked->in_call = false;
    pthread_mutex_lock(&lock);
    struct tracked **node = tsearch(tracked, &tree, by_handle);
    if (node && *node == tracked)
        tracked_count++;
    else if (node) /* a call in another thread has just completed the handle's last request */
        *node = tracked;
    pthread_mutex_unlock(&lock);
    return node != NULL;
}

/* A request that is claimed stays hidden until its call is over: from a second `requests_follow` in
 * the chain, and from a thread that has been given its handle anew. */
static struct tracked *claim(mpi_request handle)
{
    const struct tracked key = {.handle = handle};
    pthread_mutex_lock(&lock);
    struct tracked **node = tfind(&key, &tree, by_handle);
    struct tracked *tracked = node && !(*node)->in_call ? *node : NULL;
    if (tracked)
        tracked->in_call = true;
    pthread_mutex_unlock(&lock);
    return tracked;
}

static void release(struct tracked *tracked)
{
    pthread_mutex_lock(&lock);
    tracked->in_call = false;
    pthread_mutex_unlock(&lock);
}

static void forget(struct tracked *tracked)
{
    pthread_mutex_lock(&lock);
    struct tracked **node = tfind(tracked, &tree, by_handle);
    if (node && *node == tracked) {
        tdelete(tracked, &tree, by_handle);
        tracked_count--;
    }
    pthread_mutex_unlock(&lock);
    free(tracked);
}

static int request_count(const struct request_call *call)
{
    switch (call->symbol->function) {
    case CALL_Start:
    case CALL_Wait:
    case CALL_Test:
    case CALL_Cancel:
        return 1;
    default:
        return call->count;
    }
}

static struct mpi_request_cell *cell_at(struct mpi_request_cell *cells, int index)
{
    return (struct mpi_request_cell *)((char *)cells + (size_t)index * mpi_handle_size());
}

static int start_each(const struct request_call *call, const struct step *next)
{
    int error = MPI_SUCCESS;
    for (int i = 0; i < request_count(call) && error == MPI_SUCCESS; i++) {
        struct request_call one = *call;
        one.requests = cell_at(call->requests, i);
        one.count = 1;
        struct tracked *tracked = claim(mpi_request_load(one.requests, 0));
        error = tracked && tracked->start ? tracked->start(tracked, &tracked->active)
                                          : pass_on(&one, next);
        if (tracked)
            release(tracked);
    }
    return error;
}

static int free_one(struct request_call *call, const struct step *next)
{
    struct tracked *tracked = claim(mpi_request_load(call->requests, 0));
    if (tracked && tracked->start && tracked->active != MPI_REQUEST_NULL)
        mpi_Request_free(&tracked->active);
    if (tracked)
        forget(tracked);
    return pass_on(call, next);
}

static int get_status(struct request_call *call, const struct step *next)
{
    struct tracked *tracked = claim(call->request);
    if (!tracked)
        return pass_on(call, next);
    call->request = tracked->active;
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && *call->flag && tracked->amend && call->status != MPI_STATUS_IGNORE)
        tracked->amend(tracked, call->status);
    release(tracked);
    return error;
}

/* Where a call has put the status of the request at `index`, which it completed. */
static mpi_status *status_of(const struct request_call *call, int index)
{
    if (call->status == MPI_STATUS_IGNORE)
        return NULL;
    const unsigned function = call->symbol->function;
    if (function == CALL_Waitall || function == CALL_Testall)
        return mpi_status_at(call->status, (size_t)index);
    if (function != CALL_Waitsome && function != CALL_Testsome)
        return call->status;
    for (int i = 0; i < *call->outcount; i++)
        if (call->indices[i] == index)
            return mpi_status_at(call->status, (size_t)i);
    return NULL;
}

static void settle(const struct request_call *call, struct tracked *tracked, int error)
{
    const int index = tracked->index;
    tracked->active = mpi_request_load(call->requests, (size_t)index);
    const bool completed = tracked->active == MPI_REQUEST_NULL;
    mpi_status *status = completed && error == MPI_SUCCESS ? status_of(call, index) : NULL;
    if (status && tracked->amend)
        tracked->amend(tracked, status);
    if (completed && !tracked->start) {
        forget(tracked);
        return;
    }
    mpi_request_store(call->requests, (size_t)index, tracked->handle);
    release(tracked);
}

/* An inactive persistent request and MPI_REQUEST_NULL are the same to these calls. */
static int complete(struct request_call *call, const struct step *next)
{
    struct tracked *involved = NULL;
    for (int i = 0; i < request_count(call); i++) {
        struct tracked *tracked = claim(mpi_request_load(call->requests, (size_t)i));
        if (!tracked)
            continue;
        mpi_request_store(call->requests, (size_t)i, tracked->active);
        tracked->index = i;
        tracked->next_in_call = involved;
        involved = tracked;
    }
    const int error = pass_on(call, next);
    while (involved) {
        struct tracked *tracked = involved;
        involved = tracked->next_in_call;
        settle(call, tracked, error);
    }
    return error;
}

int requests_follow(struct request_call *call, const struct step *next)
{
    if (LIKELY(atomic_load_explicit(&tracked_count, memory_order_relaxed) == 0))
        return pass_on(call, next);
    if (call->symbol->function == CALL_Request_get_status)
        return get_status(call, next);
    if (!call->requests)
        return pass_on(call, next);
    switch (call->symbol->function) {
    case CALL_Start:
    case CALL_Startall:
        return start_each(call, next);
    case CALL_Request_free:
        return free_one(call, next);
    default:
        return complete(call, next);
    }
}
