/* MPICH's wait and test calls know too little of persistent collectives. One that was never started
 * is waited for forever, and MPI_Testall finds an internal error in any that has completed. Before
 * 4.2, each call of the -any and -some forms also reports a completed one again. */
#include "calls/mpi.h"
#include "shim/fix.h"
#include "shim/scratch.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

extern const struct fix persistent_collective_wait;

struct collective {
    mpi_request handle;
    bool active;
    UT_hash_handle hh;
};

/* MPI lets only one thread use a request at a time, so the lock guards the table alone. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct collective *collectives;

/* How many in the table have the same low bits: with none, a request needs no lock. */
static atomic_uint *likeness(mpi_request handle)
{
    static atomic_uint counts[1024];
    return &counts[(uintptr_t)handle % COUNT_OF(counts)];
}

static struct collective *find(mpi_request handle)
{
    if (atomic_load_explicit(likeness(handle), memory_order_relaxed) == 0 ||
        handle == MPI_REQUEST_NULL)
        return NULL;
    struct collective *found;
    pthread_mutex_lock(&lock);
    HASH_FIND_PTR(collectives, &handle, found);
    pthread_mutex_unlock(&lock);
    return found;
}

/* A call that another fix reissues comes by twice. */
static int remember(int error, const struct mpi_request_cell *request)
{
    const bool is_new = error == MPI_SUCCESS && !find(mpi_request_load(request, 0));
    struct collective *added = is_new ? calloc(1, sizeof *added) : NULL;
    if (!added)
        return error;
    added->handle = mpi_request_load(request, 0);
    pthread_mutex_lock(&lock);
    HASH_ADD_PTR(collectives, handle, added);
    pthread_mutex_unlock(&lock);
    ++*likeness(added->handle);
    fix_arm(&persistent_collective_wait);
    return error;
}

static int made_collective(struct collective_call *call, const struct step *next)
{
    struct mpi_request_cell *request = call->request;
    return remember(pass_on(call, next), request);
}

static int made_reduction(struct reduce_call *call, const struct step *next)
{
    struct mpi_request_cell *request = call->request;
    return remember(pass_on(call, next), request);
}

static int forget(struct request_call *call, const struct step *next)
{
    struct collective *found = call->requests ? find(mpi_request_load(call->requests, 0)) : NULL;
    if (found) {
        pthread_mutex_lock(&lock);
        HASH_DEL(collectives, found);
        pthread_mutex_unlock(&lock);
        --*likeness(found->handle);
        free(found);
    }
    return pass_on(call, next);
}

static int count_of(const struct request_call *call)
{
    const unsigned function = call->symbol->function;
    if (!call->requests)
        return 0;
    return function == CALL_Start || function == CALL_Wait || function == CALL_Test ? 1
                                                                                    : call->count;
}

static int start(struct request_call *call, const struct step *next)
{
    for (int i = 0; i < count_of(call); i++) {
        struct collective *found = find(mpi_request_load(call->requests, (size_t)i));
        if (found)
            found->active = true;
    }
    return pass_on(call, next);
}

static int get_status(struct request_call *call, const struct step *next)
{
    const struct collective *found = find(call->request);
    if (found && !found->active && fix_engage(&persistent_collective_wait))
        call->request = MPI_REQUEST_NULL;
    return pass_on(call, next);
}

/* Whether a call that succeeded has completed the request at `index`. */
static bool has_completed(const struct request_call *call, int index)
{
    if (call->index)
        return *call->index == index;
    if (!call->outcount)
        return !call->flag || *call->flag;
    for (int i = 0; i < *call->outcount; i++)
        if (call->indices[i] == index)
            return true;
    return false;
}

struct involved {
    struct collective *collective;
    int index;
};

/* The library tests only the other requests, once the collectives are seen to be complete. */
static int test_all(struct request_call *call, const struct step *next,
                    const struct involved *involved, int count)
{
    for (int i = 0; i < count; i++) {
        const struct collective *collective = involved[i].collective;
        if (collective->active && mpi_Request_get_status(collective->handle, call->flag,
                                                         MPI_STATUS_IGNORE) != MPI_SUCCESS)
            return pass_on(call, next);
        if (collective->active && !*call->flag)
            return MPI_SUCCESS;
    }
    for (int i = 0; i < count; i++)
        mpi_request_store(call->requests, (size_t)involved[i].index, MPI_REQUEST_NULL);
    const int error = pass_on(call, next);
    for (int i = 0; i < count && (error != MPI_SUCCESS || *call->flag); i++) {
        struct collective *collective = involved[i].collective;
        if (collective->active && fix_engage(&persistent_collective_wait))
            mpi_Wait(&(mpi_request){collective->handle}, MPI_STATUS_IGNORE);
        collective->active = false;
    }
    return error;
}

/* An inactive request and MPI_REQUEST_NULL are the same to these calls. */
static int hide_inactive(struct request_call *call, const struct step *next,
                         struct involved *involved)
{
    int count = 0;
    for (int i = 0; i < count_of(call); i++) {
        struct collective *found = find(mpi_request_load(call->requests, (size_t)i));
        if (!found)
            continue;
        involved[count++] = (struct involved){found, i};
        if (!found->active && fix_engage(&persistent_collective_wait))
            mpi_request_store(call->requests, (size_t)i, MPI_REQUEST_NULL);
    }
    const int error = call->symbol->function == CALL_Testall && call->flag
                          ? test_all(call, next, involved, count)
                          : pass_on(call, next);
    for (const struct involved *one = involved; one < involved + count; one++) {
        mpi_request_store(call->requests, (size_t)one->index, one->collective->handle);
        if (error == MPI_SUCCESS && has_completed(call, one->index))
            one->collective->active = false;
    }
    return error;
}

static int complete(struct request_call *call, const struct step *next)
{
    struct involved few[32];
    if (count_of(call) <= (int)COUNT_OF(few))
        return hide_inactive(call, next, few);
    struct scratch many;
    if (!scratch_take(&many, (size_t)call->count * sizeof *few))
        return pass_on(call, next);
    const int error = hide_inactive(call, next, (struct involved *)many.bytes);
    scratch_give_back(&many);
    return error;
}

const struct fix persistent_collective_wait = {
    .id = "persistent-collective-wait",
    .summary = "Waiting for an inactive persistent collective hangs, and MPI_Testall fails on a "
               "completed one",
    .details = "While one is inactive, the library is shown MPI_REQUEST_NULL in its place. "
               "MPI_Testall completes it by MPI_Wait. Waits and "
               "tests are watched from a program's first persistent collective on. MPI_Testall "
               "fails on partitioned requests too, which this does not mend.",
    .calls = "MPI_Barrier_init MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init "
             "MPI_Reduce*_init MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init",
    .upstream = "https://github.com/pmodels/mpich/commit/e0627dc88e",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0)}),
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, made_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, made_reduction)),
    .late_hooks =
        HOOKS(ON(Start, start), ON(Startall, start), ON(Request_free, forget),
              ON(Request_get_status, get_status), ON(Wait, complete), ON(Waitall, complete),
              ON(Waitany, complete), ON(Waitsome, complete), ON(Test, complete),
              ON(Testall, complete), ON(Testany, complete), ON(Testsome, complete)),
};
