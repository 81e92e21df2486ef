#include "patches/persistent/support/substitute.h"
#include "patches/support/mpich_parameter.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

#include <stdatomic.h>

extern const struct fix gather_init_stale;

/* A rank other than the root copies a block that is smaller than this. It sends a larger one from
 * the program's buffer, in messages that are the same either way. */
static struct mpich_parameter threshold;
static bool has_threads;

/* A gather reads the threshold several times, so it must not change under one. With threads it is
 * lowered once and for good, at a moment when no gather is under way. */
enum { LOWERED = 1 << 30 };
static atomic_int gathers;

static int count_gather(struct collective_call *call, const struct step *next)
{
    if (gathers++ & LOWERED) /* the thread that lowers it may not have written yet */
        mpich_parameter_write(&threshold, 0);
    const int error = pass_on(call, next);
    gathers--;
    return error;
}

/* Between two groups, an allgather gathers. */
static int count_allgather(struct collective_call *call, const struct step *next)
{
    return comm_is_inter(call->comm) ? count_gather(call, next) : pass_on(call, next);
}

static bool lower_threshold(void)
{
    int seen = 0;
    if (has_threads && !atomic_compare_exchange_strong(&gathers, &seen, LOWERED) &&
        !(seen & LOWERED))
        return false;
    mpich_parameter_write(&threshold, 0);
    return true;
}

static int send_from_the_buffer(struct collective_call *call, const struct step *next)
{
    if (lower_threshold()) {
        fix_engage(&gather_init_stale);
        const int error = pass_on(call, next);
        if (!has_threads)
            mpich_parameter_write(&threshold, threshold.given);
        return error;
    }
    const int size = comm_size(call->comm), rank = comm_rank(call->comm);
    const int place = rank - call->root + (rank < call->root ? size : 0);
    if (place % 2 == 0 && place < size - 1) {
        fix_give_up(&gather_init_stale, "another thread was in a gather when the request was made");
        return pass_on(call, next);
    }
    /* A leaf of the tree only sends to its parent, as it would to the root of a v gather. */
    fix_engage(&gather_init_stale);
    const int parent = rank - (place & -place);
    call->root = parent < 0 ? parent + size : parent;
    return reissue(call, &gather_init_stale, CALL_Gatherv, PERSISTENT, true);
}

static int watch(struct collective_call *call, const struct step *next)
{
    if (library_of(API_MPI)->is_vendors)
        return substitute_on_all_ranks(call, next, &gather_init_stale);
    const mpi_count bytes =
        call->sendbuf == MPI_IN_PLACE ? 0 : block_bytes(call->sendcount, call->sendtype);
    if (!bytes || comm_is_inter(call->comm) || call->root < 0 ||
        call->root >= comm_size(call->comm))
        return pass_on(call, next);
    if (comm_rank(call->comm) != call->root)
        return bytes < threshold.given ? send_from_the_buffer(call, next) : pass_on(call, next);
    if (call->recvbuf == MPI_IN_PLACE || !block_bytes(call->recvcount, call->recvtype) ||
        !fix_engage(&gather_init_stale))
        return pass_on(call, next);
    return substitute_binomial_root(call, &gather_init_stale);
}

static const char *find_threshold(void)
{
    if (library_of(API_MPI)->is_vendors)
        return NULL;
    mpich_parameter_open(&threshold, "MPIR_CVAR_GATHER_VSMALL_MSG_SIZE");
    if (!threshold.handle)
        return "the library does not let MPI_T change MPIR_CVAR_GATHER_VSMALL_MSG_SIZE";
    has_threads = mpich_has_threads();
    if (has_threads)
        fix_arm(&gather_init_stale);
    return NULL;
}

static int warn(struct collective_call *call, const struct step *next)
{
    if (comm_rank(call->comm) == call->root && !comm_is_inter(call->comm))
        fix_tell_refusal(&gather_init_stale);
    return pass_on(call, next);
}

static bool has_default_algorithms(const struct library *library)
{
    return substitute_matches(library, "IGATHER_INTRA_ALGORITHM");
}

const struct fix gather_init_stale = {
    .id = "gather-init-stale",
    .summary = "MPI_Gather_init gathers what the buffers held when the request was made",
    .cause = "MPICH's binomial gather copies a rank's own block when it builds the schedule, not "
             "at each start. The root always does so. The other ranks do so for blocks under 1 "
             "KiB.",
    .repair = "The root makes a persistent all-to-all that receives the same messages. On the "
              "other ranks, MPIR_CVAR_GATHER_VSMALL_MSG_SIZE is 0 during the call. With "
              "MPI_THREAD_MULTIPLE it then stays 0. On a vendor's MPI, every rank calls "
              "MPI_Gatherv_init instead.",
    .limits = "A rank that forwards other ranks' blocks is not mended if another of its threads "
              "is in a gather at its first such call. It then warns. For intercommunicators, see "
              "persistent-intercomm.",
    .calls = "MPI_Gather_init",
    .upstream = "https://github.com/pmodels/mpich/pull/7078",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_job_wide_on_vendors = true,
    .is_partial = true,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 2, 3)},
                      RANGE_INTEL_MPI),
    .needs = NEEDS_OF_SUBSTITUTE(has_default_algorithms),
    .after_start = find_threshold,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Gather, PERSISTENT, watch)),
    .late_hooks = HOOKS(ON(Gather, count_gather), ON(Allgather, count_allgather)),
    .warning_hooks = HOOKS(ON_FORMS(Gather, PERSISTENT, warn)),
};
