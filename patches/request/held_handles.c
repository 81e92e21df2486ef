#include "patches/request/held_handles.h"

#include "shim/abi/open_mpi_op.h"
#include "shim/type_contents.h"

#include <search.h>
#include <stdlib.h>

struct held {
    mpi_request request;
    mpi_op op; /* or NULL */
    size_t count;
    mpi_type types[];
};

static int compare(const void *left, const void *right)
{
    const uintptr_t a = (uintptr_t)((const struct held *)left)->request;
    const uintptr_t b = (uintptr_t)((const struct held *)right)->request;
    return (a > b) - (a < b);
}

struct held *held_for(const struct mpi_request_cell *request, size_t most_types)
{
    struct held *const held = malloc(sizeof *held + most_types * sizeof(mpi_type));
    if (held)
        *held = (struct held){.request = mpi_request_load(request, 0)};
    return held;
}

void held_add_type(struct held *held, mpi_type type)
{
    if (!type || type == MPI_DATATYPE_NULL || type_is_predefined(type))
        return;
    op_retain_type(type);
    held->types[held->count++] = type;
}

struct held *held_for_reduction(const struct reduce_call *call)
{
    struct held *const held = held_for(call->request, 1);
    if (!held)
        return NULL;
    held_add_type(held, call->datatype);
    if (!op_is_predefined(call->op)) {
        op_retain(call->op);
        held->op = call->op;
    }
    return held;
}

/* If the record cannot be kept, the references are: a leak is the lesser harm. */
bool holdings_keep(struct holdings *holdings, struct held *held)
{
    const bool holds_any = held->count || held->op;
    bool kept = false;
    if (holds_any) {
        pthread_mutex_lock(&holdings->lock);
        struct held *const *const node = tsearch(held, &holdings->tree, compare);
        kept = node && *node == held;
        pthread_mutex_unlock(&holdings->lock);
    }
    if (!kept)
        free(held);
    return holds_any;
}

static struct held *take(struct holdings *holdings, mpi_request request)
{
    const struct held key = {.request = request};
    pthread_mutex_lock(&holdings->lock);
    struct held *const *const node = tfind(&key, &holdings->tree, compare);
    struct held *const held = node ? *node : NULL;
    if (held)
        tdelete(&key, &holdings->tree, compare);
    pthread_mutex_unlock(&holdings->lock);
    return held;
}

/* The record goes first, since another thread may get the same handle as soon as it is free. */
int holdings_let_go(struct holdings *holdings, struct request_call *call, const struct step *next)
{
    struct held *const held =
        call->requests ? take(holdings, mpi_request_load(call->requests, 0)) : NULL;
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
