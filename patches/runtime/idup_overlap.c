/* The library can also agree on a context id by point-to-point messages under a given tag, as it
 * does for MPI_Comm_create_group. One allreduce, started within MPI_Comm_idup and so in order,
 * picks that tag. It also keeps the agreement from starting before every rank has made the call:
 * one under a negative tag has precedence over all others in the process, and would hold them up.
 */
#include "patches/runtime/support/intercomm_queue.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/support/job.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <utlist.h>

extern const struct fix idup_overlap;

enum {
    AGREE_IN_GROUP = 0x200, /* OMPI_COMM_CID_GROUP */
    OUT_OF_RESOURCE = -2,   /* OMPI_ERR_OUT_OF_RESOURCE */
    TAG_COUNT = 65521,      /* a prime, so that turns and ranks spread over all the tags */
    TURN_STEP = 1 << 24,
    BANDS = 61, /* of TURN_STEP tags each, between FIRST_TAG and INT_MIN */
    /* Below the tags of the collectives, and far from the first of them when a transport keeps only
     * the low 18 or 24 bits. */
    FIRST_TAG = -(1 << 30) - (1 << 21) - (1 << 16),
};

struct duplicate {
    struct duplicate *prev, *next;
    mpi_comm parent, fresh;
    bool is_mended;
    int64_t turn;      /* the largest of the ranks' turns */
    mpi_request vote;  /* the allreduce that finds it */
    mpi_request gate;  /* stands for the vote, and then the agreement */
    atomic_int owners; /* the call, and the steps that follow, perhaps in another thread */
};

/* These hooks run inside the library, on communicators that are half made and take no attribute. So
 * they cannot use the table of objects. */
static struct duplicate *pending;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* By its parent, or else by its new communicator or its gate. */
static struct duplicate *find(const void *handle, bool by_parent)
{
    struct duplicate *at;
    pthread_mutex_lock(&lock);
    for (at = pending; at; at = at->next)
        if (by_parent ? at->parent == handle : at->fresh == handle || at->gate == handle)
            break;
    pthread_mutex_unlock(&lock);
    return at;
}

static void release(struct duplicate *duplicate)
{
    if (--duplicate->owners == 0)
        free(duplicate);
}

static void retire(struct duplicate *duplicate)
{
    pthread_mutex_lock(&lock);
    DL_DELETE(pending, duplicate);
    pthread_mutex_unlock(&lock);
    release(duplicate);
}

/* No two duplicates in the job share a turn, even on different parents: under equal tags the
 * library cannot tell which agreement has precedence, and they spoil each other for ever. */
static int64_t next_turn(void)
{
    static _Atomic int64_t begun;
    static atomic_int own_step;
    if (!own_step)
        own_step = job_rank() + 1;
    return begun++ * TURN_STEP + own_step;
}

/* Turns of different counts get different bands, and those of one count differ by their ranks. */
static int tag_of(const struct duplicate *duplicate)
{
    const int64_t band = duplicate->turn / TURN_STEP % BANDS;
    return FIRST_TAG - (int)(band * TURN_STEP + duplicate->turn % TAG_COUNT);
}

static bool overlaps_unmended(mpi_comm comm)
{
    return (!fix_is_active(&idup_overlap) || comm_has_outsiders(comm)) && find(comm, true);
}

/* Only after the library has begun the call: while a warning is written, another thread could take
 * the duplicate's next step, and so bring about the fault. Two ranks may speak, since one whose
 * steps have taken the others' collectives sees no overlap. */
static int tell_if(bool overlaps, mpi_comm comm, int error)
{
    if (overlaps)
        fix_engage_on(&idup_overlap, comm, comm_rank(comm) < 2);
    return error;
}

/* One duplicate at a time is right, so only a second counts or warns. */
static int begin_on_intercomm(mpi_comm comm, void *hints, mpi_comm *newcomm, mpi_request *request)
{
    const bool waits = fix_is_active(&idup_overlap) && !comm_has_outsiders(comm);
    const bool overlaps = intercomm_is_busy(comm);
    return tell_if(overlaps, comm, intercomm_duplicate(comm, waits, hints, newcomm, request));
}

static int begin(mpi_comm comm, void *hints, struct mpi_comm_cell *newcomm,
                 struct mpi_request_cell *request)
{
    if (comm_is_inter(comm))
        return begin_on_intercomm(comm, hints, (mpi_comm *)newcomm, (mpi_request *)request);
    if (comm_size(comm) < 2)
        return mpi_ompi_comm_idup_with_info(comm, hints, (mpi_comm *)newcomm,
                                            (mpi_request *)request);
    const bool overlaps = overlaps_unmended(comm);
    struct duplicate *const duplicate = malloc(sizeof *duplicate);
    if (!duplicate)
        return OUT_OF_RESOURCE;
    *duplicate = (struct duplicate){.parent = comm, .turn = next_turn(), .owners = 2};
    duplicate->is_mended = fix_engage_on(&idup_overlap, comm, false);
    if (!duplicate->is_mended) {
        fix_arm(&idup_overlap);
    } else if (mpi_Iallreduce(MPI_IN_PLACE, &duplicate->turn, 1, MPI_INT64_T, MPI_MAX, comm,
                              &duplicate->vote) != MPI_SUCCESS) {
        free(duplicate);
        return OUT_OF_RESOURCE;
    }
    pthread_mutex_lock(&lock);
    DL_PREPEND(pending, duplicate);
    pthread_mutex_unlock(&lock);

    /* The library stores the new communicator before it lets the next step run. If it fails, the
     * record stays, since the vote may still write to it. */
    const int error =
        mpi_ompi_comm_idup_with_info(comm, hints, &duplicate->fresh, (mpi_request *)request);
    mpi_comm_store(newcomm, 0, duplicate->fresh);
    release(duplicate);
    return tell_if(overlaps, comm, error);
}

static int agree_after_vote(mpi_request gate)
{
    struct duplicate *const duplicate = find(gate, false);
    duplicate->gate = NULL; /* the library will use that request again */
    const int tag = tag_of(duplicate);
    mpi_request agreement;
    const int error = mpi_ompi_comm_nextcid_nb(duplicate->fresh, duplicate->parent, NULL, &tag,
                                               NULL, false, AGREE_IN_GROUP, &agreement);
    return error ? error : mpi_ompi_comm_request_schedule_append(gate, NULL, &agreement, 1);
}

static int agree(mpi_comm fresh, mpi_comm comm, mpi_comm bridge, const void *first,
                 const void *second, bool sends_first, int mode, struct mpi_request_cell *request)
{
    struct duplicate *const duplicate = find(fresh, false);
    const bool overlaps = !duplicate && comm && overlaps_unmended(comm);
    const struct agreement given = {fresh, comm, bridge, first, second, sends_first, mode};
    if (!duplicate || !duplicate->is_mended)
        return tell_if(overlaps, comm, intercomm_agree_in_turn(&given, (mpi_request *)request));
    duplicate->gate = mpi_ompi_comm_request_get();
    if (!duplicate->gate)
        return OUT_OF_RESOURCE;
    mpi_request_store(request, 0, duplicate->gate);
    const int error = mpi_ompi_comm_request_schedule_append(
        duplicate->gate, (any_fn)agree_after_vote, &duplicate->vote, 1);
    if (!error)
        mpi_ompi_comm_request_start(duplicate->gate);
    return error;
}

static int activate(struct mpi_comm_cell *newcomm, mpi_comm comm, mpi_comm bridge,
                    const void *first, const void *second, bool sends_first, int mode,
                    struct mpi_request_cell *request)
{
    mpi_comm fresh = mpi_comm_load(newcomm, 0);
    struct duplicate *const duplicate = find(fresh, false);
    const int tag = duplicate ? tag_of(duplicate) : 0;
    if (duplicate && duplicate->is_mended) {
        first = &tag;
        mode = AGREE_IN_GROUP;
    }
    if (duplicate)
        retire(duplicate);
    const int error = mpi_ompi_comm_activate_nb((mpi_comm *)newcomm, comm, bridge, first, second,
                                                sends_first, mode, (mpi_request *)request);
    return error ? error : intercomm_follow_activation(fresh, comm, (mpi_request *)request);
}

static int watch_collective(struct collective_call *call, const struct step *next)
{
    const bool overlaps = overlaps_unmended(call->comm);
    return tell_if(overlaps, call->comm, pass_on(call, next));
}

static int watch_reduce(struct reduce_call *call, const struct step *next)
{
    const bool overlaps = overlaps_unmended(call->comm);
    return tell_if(overlaps, call->comm, pass_on(call, next));
}

const struct fix idup_overlap = {
    .id = "idup-overlap",
    .summary = "Collectives that start during an MPI_Comm_idup give wrong results, or hang",
    .cause = "Open MPI agrees on a context id by several allreduces on the parent communicator, "
             "which it starts later, from the progress loop. The ranks can then order them "
             "differently among the program's own collectives.",
    .repair = "The context id is agreed under a tag of its own. The duplicates of an "
              "intercommunicator take turns instead. The call stays non-blocking.",
    .limits = "Two duplicates that are under way together can get the same tag, and hang, if the "
              "job has more than 65,521 ranks or if more than 60 duplicates were started between "
              "them. Not mended: a non-blocking reduce-scatter on an intercommunicator that is "
              "being duplicated.",
    .calls = "MPI_Comm_idup MPI_Comm_idup_with_info",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs =
        NEEDS(NEED_OPEN_MPI, NEED_KNOWN_RELEASE,
              {.function = "ompi_comm_request_get",
               .otherwise = "the library hides a function that this fix needs"},
              NEED_INNER_CALL("ompi_comm_idup_with_info"), NEED_INNER_CALL("ompi_comm_nextcid_nb"),
              NEED_INNER_CALL("ompi_comm_activate_nb")),
    .hooks =
        HOOKS(INSTEAD_OF(ompi_comm_idup_with_info, begin), INSTEAD_OF(ompi_comm_nextcid_nb, agree),
              INSTEAD_OF(ompi_comm_activate_nb, activate)),
    .late_hooks = HOOKS(ON_FAMILY_FORMS(collective, NONBLOCKING | PERSISTENT, watch_collective),
                        ON_FAMILY_FORMS(reduce, NONBLOCKING | PERSISTENT, watch_reduce)),
};
