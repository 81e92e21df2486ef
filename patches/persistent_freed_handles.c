/* A program may free a datatype or an operation once a request that uses it exists. Open MPI takes
 * references for a collective's request unless it is complete already, and a persistent request
 * counts as complete until it is started. */
#include "shim/abi/open_mpi_op.h"
#include "shim/communicator.h"
#include "shim/fix.h"
#include "shim/type_contents.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

extern const struct fix persistent_freed_handles;

struct held {
    mpi_request request;
    mpi_op op; /* or NULL */
    size_t count;
    mpi_type types[];
};

static void *by_request;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool can_hold;

static int compare(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const struct held *)left)->request;
    const uintptr_t b = (uintptr_t)((const struct held *)right)->request;
    return (a > b) - (a < b);
}

static struct held *held_for(const struct mpi_request_cell *request, size_t most_types)
{
    struct held *const held = malloc(sizeof *held + most_types * sizeof(mpi_type));
    if (held)
        *held = (struct held){.request = mpi_request_load(request, 0)};
    return held;
}

static void hold_type(struct held *held, mpi_type type)
{
    if (!type || type == MPI_DATATYPE_NULL || type_is_predefined(type))
        return;
    op_retain_type(type);
    held->types[held->count++] = type;
}

/* If the record cannot be kept, the references are: a leak is the lesser harm. */
static void keep(struct held *held)
{
    bool kept = false;
    if (held->count || held->op) {
        fix_engage(&persistent_freed_handles);
        fix_arm(&persistent_freed_handles);
        pthread_mutex_lock(&lock);
        struct held *const *const node = tsearch(held, &by_request, compare);
        kept = node && *node == held;
        pthread_mutex_unlock(&lock);
    }
    if (!kept)
        free(held);
}

/* How many of this rank's send and receive types mean anything. The others may be any bits. */
static struct degrees significant_types(const struct collective_call *call)
{
    const bool is_root = comm_is_root(call->comm, call->root), is_member = call->root >= 0;
    const bool sends = call->sendbuf != MPI_IN_PLACE;
    switch (call->symbol->function) {
    case CALL_Barrier:
        return (struct degrees){0};
    case CALL_Bcast:
        return (struct degrees){.in = is_root || is_member};
    case CALL_Gather:
    case CALL_Gatherv:
        return (struct degrees){.in = is_root, .out = is_member && sends};
    case CALL_Scatter:
    case CALL_Scatterv:
        return (struct degrees){.in = is_member && call->recvbuf != MPI_IN_PLACE, .out = is_root};
    case CALL_Alltoallw:
        return (struct degrees){comm_peers(call->comm), sends ? comm_peers(call->comm) : 0};
    case CALL_Neighbor_alltoallw:
        return comm_degrees(call->comm);
    default:
        return (struct degrees){.in = 1, .out = sends};
    }
}

static int hold_for_collective(struct collective_call *call, const struct step *next)
{
    const struct collective_call given = *call; /* later hooks may change it */
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !can_hold)
        return error;
    const struct degrees types = significant_types(&given);
    struct held *const held = held_for(given.request, (size_t)types.in + (size_t)types.out);
    if (!held)
        return comm_raise(given.comm, MPI_ERR_NO_MEM);
    for (size_t i = 0; i < (size_t)types.out; i++)
        hold_type(held, given.sendtypes ? mpi_type_load(given.sendtypes, i) : given.sendtype);
    for (size_t i = 0; i < (size_t)types.in; i++)
        hold_type(held, given.recvtypes ? mpi_type_load(given.recvtypes, i) : given.recvtype);
    keep(held);
    return MPI_SUCCESS;
}

static int hold_for_reduce(struct reduce_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || !can_hold || call->root == MPI_PROC_NULL)
        return error;
    struct held *const held = held_for(call->request, 1);
    if (!held)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    hold_type(held, call->datatype);
    if (!op_is_predefined(call->op)) {
        op_retain(call->op);
        held->op = call->op;
    }
    keep(held);
    return MPI_SUCCESS;
}

static struct held *take(mpi_request request)
{
    const struct held key = {.request = request};
    pthread_mutex_lock(&lock);
    struct held *const *const node = tfind(&key, &by_request, compare);
    struct held *const held = node ? *node : NULL;
    if (held)
        tdelete(&key, &by_request, compare);
    pthread_mutex_unlock(&lock);
    return held;
}

/* The record goes first, since another thread may get the same handle as soon as it is free. */
static int let_go(struct request_call *call, const struct step *next)
{
    struct held *const held = call->requests ? take(mpi_request_load(call->requests, 0)) : NULL;
    const int error = pass_on(call, next);
    if (held && error == MPI_SUCCESS) {
        for (size_t i = 0; i < held->count; i++)
            mpi_Type_free(&held->types[i]);
        if (held->op)
            mpi_Op_free(&held->op);
    }
    free(held);
    return error;
}

static void check_layout(void)
{
    can_hold = op_layout_is_known(library_of(API_MPI));
}

static const char *prepare(const struct library *library)
{
    return library_is(library, LIBRARY_OPEN_MPI) ? NULL : "it counts Open MPI's references";
}

const struct fix persistent_freed_handles = {
    .id = "persistent-freed-handles",
    .summary = "A persistent collective crashes if its datatype or operation was freed after _init",
    .details = "A reference to each is held until MPI_Request_free. No wait or test is wrapped.",
    .calls = "MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init MPI_Reduce*_init "
             "MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(4, 0, 0)}),
    .prepare = prepare,
    .after_start = check_layout,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, hold_for_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, hold_for_reduce)),
    .late_hooks = HOOKS(ON(Request_free, let_go)),
};
