/* On a communicator of one rank, ch4 queues a send or receive without taking a reference to it.
 * MPI_Request_free then recycles a request that is still in the queue. A handle does not tell its
 * communicator, so every request that is freed before it completes is kept until it does. */
#include "calls/mpi.h"
#include "shim/fix.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

extern const struct fix freed_self_request;

struct kept {
    mpi_request request;
    struct call head; /* of the program's MPI_Request_free */
    struct kept *prev, *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct kept *queue;

/* A generalized request's free function must not run late: its state may be gone by then. */
static atomic_bool has_generalized;

static void enqueue(struct kept *kept)
{
    pthread_mutex_lock(&lock);
    DL_APPEND(queue, kept);
    pthread_mutex_unlock(&lock);
}

static struct kept *dequeue(void)
{
    pthread_mutex_lock(&lock);
    struct kept *kept = queue;
    if (kept)
        DL_DELETE(queue, kept);
    pthread_mutex_unlock(&lock);
    return kept;
}

static bool is_pending(mpi_request request)
{
    int complete = 1;
    mpi_Request_get_status(request, &complete, MPI_STATUS_IGNORE);
    return !complete;
}

/* Other fixes may know a request for inactive that the library takes for pending. */
static bool is_active(const struct request_call *free_call, mpi_request request)
{
    int complete = 1;
    struct request_call call = {.head = free_call->head,
                                .request = request,
                                .flag = &complete,
                                .status = MPI_STATUS_IGNORE};
    reissue(&call, &freed_self_request, CALL_Request_get_status, BLOCKING, false);
    return !complete;
}

static void let_go(struct kept *kept)
{
    struct request_call call = {.head = kept->head,
                                .requests = (struct mpi_request_cell *)&kept->request};
    reissue(&call, &freed_self_request, CALL_Request_free, BLOCKING, false);
    free(kept);
}

/* Two are looked at for each one that is added, which bounds the complete ones in the queue. */
static void look_at_oldest(void)
{
    struct kept *kept;
    for (int i = 0; i < 2 && (kept = dequeue()); i++)
        if (is_pending(kept->request))
            enqueue(kept);
        else
            let_go(kept);
}

static void let_all_go(void)
{
    struct kept *kept;
    while ((kept = dequeue()))
        let_go(kept);
}

static int keep_while_pending(struct request_call *call, const struct step *next)
{
    look_at_oldest();
    mpi_request request = call->requests ? mpi_request_load(call->requests, 0) : MPI_REQUEST_NULL;
    if (has_generalized || request == MPI_REQUEST_NULL || !is_pending(request) ||
        !is_active(call, request) || !fix_engage(&freed_self_request))
        return pass_on(call, next);
    struct kept *kept = malloc(sizeof *kept);
    if (!kept)
        return pass_on(call, next);
    *kept = (struct kept){.request = request, .head = call->head};
    enqueue(kept);
    mpi_request_store(call->requests, 0, MPI_REQUEST_NULL);
    return MPI_SUCCESS;
}

/* It waits until no request refers to the communicator. */
static int before_disconnect(struct request_owner_call *call, const struct step *next)
{
    let_all_go();
    return pass_on(call, next);
}

static int note_generalized(struct request_owner_call *call, const struct step *next)
{
    has_generalized = true;
    return pass_on(call, next);
}

const struct fix freed_self_request = {
    .id = "freed-self-request",
    .summary =
        "Freeing a pending send or receive on a communicator of one rank loses it or crashes",
    .details = "A request that is freed while pending is kept until a later MPI_Request_free finds "
               "it complete, or until MPI_Comm_disconnect or the end. The fix stands aside once a "
               "program has called MPI_Grequest_start.",
    .calls = "MPI_Request_free",
    .upstream = "https://github.com/pmodels/mpich/issues/5977",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .before_stop = let_all_go,
    .hooks = HOOKS(ON(Request_free, keep_while_pending), ON(Comm_disconnect, before_disconnect),
                   ON(Grequest_start, note_generalized)),
};
