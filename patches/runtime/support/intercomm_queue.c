#include "patches/runtime/support/intercomm_queue.h"

#include "shim/libraries/abi/opal_convertor.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

enum { OUT_OF_RESOURCE = -2 };

struct turn {
    struct turn *prev, *next;
    mpi_comm parent, local;
    bool waits;
    bool is_blocking; /* it leaves the queue as it begins, since nothing can be called meanwhile */
    struct agreement first; /* its `comm` is NULL until the library asks for it */
    mpi_request gate;       /* what the library waits for while we do */
};

static struct turn *queue;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_size_t local_index; /* in words; 0 until an intercommunicator has been seen */

static mpi_comm local_of(mpi_comm comm)
{
    return ((mpi_comm *)comm)[local_index];
}

/* It follows the two groups. */
static bool find_local(mpi_comm comm)
{
    mpi_group groups[2];
    mpi_Comm_group(comm, &groups[0]);
    mpi_Comm_remote_group(comm, &groups[1]);
    const char *place =
        memmem(comm, ((const struct opal_object *)comm)->class->size, groups, sizeof groups);
    if (place)
        local_index = (size_t)(place + sizeof groups - (const char *)comm) / sizeof(mpi_comm);
    mpi_Group_free(&groups[0]);
    mpi_Group_free(&groups[1]);
    return place;
}

/* Under the lock: the first turn on an intercommunicator, or on its local communicator. */
static struct turn *first_on(mpi_comm comm)
{
    struct turn *at = queue;
    while (at && at->parent != comm && at->local != comm)
        at = at->next;
    return at;
}

static struct turn *behind_gate(mpi_request gate)
{
    struct turn *at;
    pthread_mutex_lock(&lock);
    DL_SEARCH_SCALAR(queue, at, gate, gate);
    pthread_mutex_unlock(&lock);
    return at;
}

static void leave(struct turn *turn)
{
    pthread_mutex_lock(&lock);
    DL_DELETE(queue, turn);
    pthread_mutex_unlock(&lock);
    free(turn);
}

static bool is_first(const struct turn *turn)
{
    pthread_mutex_lock(&lock);
    const bool first = first_on(turn->parent) == turn;
    pthread_mutex_unlock(&lock);
    return first;
}

bool intercomm_is_busy(mpi_comm comm)
{
    pthread_mutex_lock(&lock);
    const bool is_busy = first_on(comm);
    pthread_mutex_unlock(&lock);
    return is_busy;
}

int intercomm_duplicate(mpi_comm comm, bool waits, void *hints, mpi_comm *newcomm,
                        mpi_request *request)
{
    if (!local_index && !find_local(comm))
        return mpi_ompi_comm_idup_with_info(comm, hints, newcomm, request);
    struct turn *const turn = malloc(sizeof *turn);
    if (!turn)
        return OUT_OF_RESOURCE;
    *turn = (struct turn){.parent = comm, .local = local_of(comm), .waits = waits};
    pthread_mutex_lock(&lock);
    DL_APPEND(queue, turn);
    pthread_mutex_unlock(&lock);
    const int error = mpi_ompi_comm_idup_with_info(comm, hints, newcomm, request);
    if (error)
        leave(turn);
    return error;
}

/* Run `then` in a later pass of the progress loop, once `awaited` is complete if there is one. */
static int schedule(mpi_request gate, int (*then)(mpi_request), mpi_request awaited)
{
    return mpi_ompi_comm_request_schedule_append(gate, (any_fn)then, &awaited, awaited != NULL);
}

static int agree(const struct agreement *given, mpi_request *request)
{
    return mpi_ompi_comm_nextcid_nb(given->fresh, given->comm, given->bridge, given->first,
                                    given->second, given->sends_first, given->mode, request);
}

static int agree_if_first(mpi_request gate)
{
    struct turn *const turn = behind_gate(gate);
    if (!is_first(turn))
        return schedule(gate, agree_if_first, NULL);
    turn->gate = NULL; /* the library will use that request again */
    const struct agreement first = turn->first;
    if (turn->is_blocking)
        leave(turn);
    mpi_request begun;
    const int error = agree(&first, &begun);
    return error ? error : schedule(gate, NULL, begun);
}

static int open_gate(struct turn *turn, int (*then)(mpi_request), mpi_request awaited,
                     mpi_request *request)
{
    mpi_request gate = turn->gate = mpi_ompi_comm_request_get();
    const int error = gate ? schedule(gate, then, awaited) : OUT_OF_RESOURCE;
    if (error)
        return error;
    *request = gate;
    mpi_ompi_comm_request_start(gate);
    return MPI_SUCCESS;
}

/* Under the lock. The library asks for the first agreements in the order of the calls. NULL if this
 * one need not wait: no duplicate is under way, or it is the second of the one whose turn it is. */
static struct turn *claim_turn(const struct agreement *agreement)
{
    struct turn *const head = first_on(agreement->comm), *turn;
    if (!head || (agreement->comm == head->parent &&
                  local_of(agreement->fresh) == head->first.fresh && head->first.fresh))
        return NULL;
    for (turn = head; turn && (turn->local != agreement->comm || turn->first.comm);)
        turn = turn->next;
    if (!turn && head->waits && (turn = malloc(sizeof *turn))) {
        *turn = (struct turn){
            .parent = head->parent, .local = head->local, .waits = true, .is_blocking = true};
        DL_APPEND(queue, turn);
    }
    if (turn)
        turn->first = *agreement;
    return turn && turn != head && turn->waits ? turn : NULL;
}

int intercomm_agree_in_turn(const struct agreement *agreement, mpi_request *request)
{
    pthread_mutex_lock(&lock);
    struct turn *const turn = agreement->comm ? claim_turn(agreement) : NULL;
    pthread_mutex_unlock(&lock);
    return turn ? open_gate(turn, agree_if_first, NULL, request) : agree(agreement, request);
}

static int end_turn(mpi_request gate)
{
    leave(behind_gate(gate));
    return MPI_SUCCESS;
}

int intercomm_follow_activation(mpi_comm fresh, mpi_comm comm, mpi_request *request)
{
    struct turn *turn;
    pthread_mutex_lock(&lock);
    for (turn = queue; turn; turn = turn->next)
        if (turn->parent == comm && turn->first.fresh && turn->first.fresh == local_of(fresh))
            break;
    pthread_mutex_unlock(&lock);
    return turn ? open_gate(turn, end_turn, *request, request) : MPI_SUCCESS;
}
