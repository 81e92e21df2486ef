#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"

#include <pthread.h>
#include <stdlib.h>
#include <utlist.h>

extern const struct fix rma_request_reused;

/* Generalized requests that do nothing. Each keeps a spoilt object out of use. */
static struct placeholder {
    struct placeholder *next;
    mpi_request request;
} * placeholders;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int do_nothing(void)
{
    return MPI_SUCCESS;
}

static void end(mpi_request request)
{
    mpi_Grequest_complete(request);
    mpi_Request_free(&request);
}

/* The library hands out first the object that it got back last. */
static void occupy(mpi_request spoilt)
{
    struct placeholder *const made = malloc(sizeof *made);
    const any_fn nothing = (any_fn)do_nothing;
    const bool exists =
        made && mpi_Grequest_start(nothing, nothing, nothing, NULL, &made->request) == MPI_SUCCESS;
    if (exists && made->request == spoilt) {
        fix_engage(&rma_request_reused);
        pthread_mutex_lock(&lock);
        LL_PREPEND(placeholders, made);
        pthread_mutex_unlock(&lock);
        return;
    }
    if (exists)
        end(made->request);
    free(made);
    fix_give_up(&rma_request_reused, "the freed request could not be kept out of use");
}

/* Returns the handle that is free again, or NULL. */
static mpi_request vacate(void)
{
    pthread_mutex_lock(&lock);
    struct placeholder *const first = placeholders;
    placeholders = first ? first->next : NULL;
    pthread_mutex_unlock(&lock);
    mpi_request request = first ? first->request : NULL;
    if (request)
        end(request);
    free(first);
    return request;
}

static void after_free(struct record *record)
{
    occupy(record->request);
}

static int make(struct call *call, const struct step *next, const struct mpi_request_cell *cell)
{
    static const struct record_type marks = {KIND_REQUEST, sizeof(struct record),
                                             .free = after_free, .persistent = true};
    mpi_request vacated = vacate();
    const int error = pass_on(call, next);
    mpi_request made = error == MPI_SUCCESS ? mpi_request_load(cell, 0) : NULL;
    if (vacated && made != vacated)
        occupy(vacated);
    record_add(&marks, made, &(struct record){0});
    return error;
}

static int make_collective(struct collective_call *call, const struct step *next)
{
    return make(&call->head, next, call->request);
}

static int make_reduction(struct reduce_call *call, const struct step *next)
{
    return make(&call->head, next, call->request);
}

static void vacate_all(void)
{
    while (vacate())
        ;
}

const struct fix rma_request_reused = {
    .id = "rma-request-reused",
    .summary = "Waiting for MPI_Rget or MPI_Rput crashes after a persistent collective was freed",
    .cause = "Intel MPI uses the freed request's object again. A one-sided request then takes a "
             "number that is left in it for the address of a function.",
    .repair = "Such an object is kept for the next persistent collective. Waits and tests are "
              "watched only after the program's first one.",
    .limits = "If another thread makes a request at the same moment, it may get the object. The "
              "job is then warned.",
    .calls = "MPI_Rget MPI_Rput MPI_Raccumulate MPI_Rget_accumulate",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_INTEL_MPI, .since = VERSION(2021, 14, 0)}),
    .needs = NEEDS(NEED_VENDORS_MPICH),
    .before_stop = vacate_all,
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, make_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, make_reduction)),
};
