/* MPICH's binomial gather copies a rank's own block as it builds the schedule, so each start of a
 * persistent gather repeats what the buffer held at MPI_Gather_init. The root always copies. The
 * others copy blocks smaller than a threshold, and send larger ones from the program's buffer, in
 * messages that are the same either way. */
#include "patches/collective/counts.h"
#include "patches/collective/mpich_parameter.h"
#include "patches/collective/substitute.h"
#include "shim/communicator.h"
#include "shim/log.h"

#include <pthread.h>
#include <time.h>

extern const struct fix gather_init_stale;

/* A gather reads the threshold several times, so no other thread's may run while it is changed. */
static pthread_rwlock_t threshold_lock = PTHREAD_RWLOCK_INITIALIZER;
static bool has_threads = true;

static int hold_the_threshold(struct collective_call *call, const struct step *next)
{
    if (!has_threads || pthread_rwlock_rdlock(&threshold_lock) != 0)
        return pass_on(call, next);
    const int error = pass_on(call, next);
    pthread_rwlock_unlock(&threshold_lock);
    return error;
}

/* The other thread's gather may be waiting for a rank that waits for us, so we give up at last. */
static bool lock_out_gathers(void)
{
    enum { PATIENCE_SECONDS = 10 };
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += PATIENCE_SECONDS;
    return pthread_rwlock_timedwrlock(&threshold_lock, &deadline) == 0;
}

static int send_from_the_buffer(struct collective_call *call, const struct step *next)
{
    static const char name[] = "MPIR_CVAR_GATHER_VSMALL_MSG_SIZE";
    int threshold = 0;
    const bool locked = lock_out_gathers();
    const bool lowered = locked && mpich_parameter_swap(name, &threshold);
    if (!lowered)
        log_warning("%s: cannot lower %s%s, so this request may meet gather-init-stale",
                    call->symbol->name, name, locked ? "" : " while another thread gathers");
    const int error = pass_on(call, next);
    if (lowered)
        mpich_parameter_swap(name, &threshold);
    if (locked)
        pthread_rwlock_unlock(&threshold_lock);
    return error;
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (call->symbol->form != PERSISTENT || call->comm == MPI_COMM_NULL ||
        comm_is_inter(call->comm) || call->sendbuf == MPI_IN_PLACE ||
        !block_bytes(call->sendcount, call->sendtype))
        return hold_the_threshold(call, next);
    const bool is_root = comm_rank(call->comm) == call->root;
    if (is_root && (call->recvbuf == MPI_IN_PLACE || !block_bytes(call->recvcount, call->recvtype)))
        return hold_the_threshold(call, next);
    fix_engage(&gather_init_stale);
    return is_root ? substitute_binomial_root(call, &gather_init_stale)
                   : send_from_the_buffer(call, next);
}

/* Between two groups, an allgather gathers. */
static int watch_allgather(struct collective_call *call, const struct step *next)
{
    return has_threads && comm_is_inter(call->comm) ? hold_the_threshold(call, next)
                                                    : pass_on(call, next);
}

static void ask_for_threads(void)
{
    int level = MPI_THREAD_MULTIPLE;
    if (world_exists())
        mpi_Query_thread(&level);
    has_threads = level == MPI_THREAD_MULTIPLE;
}

static const char *prepare(const struct library *library)
{
    return substitute_refusal(library, "IGATHER_INTRA_ALGORITHM");
}

const struct fix gather_init_stale = {
    .id = "gather-init-stale",
    .summary = "MPI_Gather_init gathers what the buffers held when the request was made",
    .details = "The root makes a persistent all-to-all that receives the same messages. On the "
               "other ranks MPIR_CVAR_GATHER_VSMALL_MSG_SIZE is 0 for the length of the call. No "
               "request is tracked. For intercommunicators see persistent-intercomm.",
    .calls = "MPI_Gather_init",
    .upstream = "https://github.com/pmodels/mpich/pull/7078",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 2, 3)}),
    .prepare = prepare,
    .after_start = ask_for_threads,
    .hooks = HOOKS(ON(Gather, watch), ON(Allgather, watch_allgather)),
};
