#include "shim/catalogue/fix.h"
#include "shim/mpi/requests.h"

extern const struct fix persistent_collective_wait;

struct collective {
    struct record record;
    enum { INACTIVE, ACTIVE, SEEN_COMPLETE } state;
    bool has_status; /* MPICH 5 gives a partitioned receive's only to the first call that asks */
    mpi_status status;
};

static int start(struct record *record)
{
    ((struct collective *)record)->state = ACTIVE;
    return START_AS_USUAL;
}

/* An inactive request and MPI_REQUEST_NULL are the same to the wait and test calls. */
static mpi_request hide_unless_active(struct record *record)
{
    const bool hides =
        ((struct collective *)record)->state != ACTIVE && fix_engage(&persistent_collective_wait);
    return hides ? MPI_REQUEST_NULL : record->request;
}

static void complete(struct record *record, mpi_status *status, bool is_final)
{
    struct collective *const collective = (struct collective *)record;
    if (collective->state == SEEN_COMPLETE)
        mpi_Wait(&(mpi_request){record->request}, status ? status : MPI_STATUS_IGNORE);
    if (status && collective->has_status) {
        *mpi_status_error(&collective->status) = *mpi_status_error(status);
        memcpy(status, &collective->status, mpi_layout.status_size);
    }
    if (is_final) {
        collective->state = INACTIVE;
        collective->has_status = false;
    }
}

static const struct record_type collectives = {
    KIND_REQUEST,   sizeof(struct collective),      .persistent = true,
    .start = start, .stand_in = hide_unless_active, .complete = complete};

static int remember(int error, const struct mpi_request_cell *request)
{
    if (error == MPI_SUCCESS &&
        record_add(&collectives, mpi_request_load(request, 0), &(struct collective){0}.record))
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

/* One for MPI_PROC_NULL is a plain persistent request, by the fix partitioned-proc-null. */
static int made_partitioned(struct partitioned_call *call, const struct step *next)
{
    struct mpi_request_cell *request = call->request;
    return call->peer == MPI_PROC_NULL ? pass_on(call, next)
                                       : remember(pass_on(call, next), request);
}

static struct collective *collective_at(const struct request_call *call, int index)
{
    return (struct collective *)record_find(&collectives,
                                            mpi_request_load(call->requests, (size_t)index));
}

static int look_at(struct collective *collective, mpi_request request, int *is_complete)
{
    mpi_status status = {0};
    *mpi_status_source(&status) = MPI_ANY_SOURCE;
    const int error = mpi_Request_get_status(request, is_complete, &status);
    if (*is_complete)
        collective->state = SEEN_COMPLETE;
    if (*is_complete && *mpi_status_source(&status) >= 0) {
        collective->status = status;
        collective->has_status = true;
    }
    return error;
}

/* The library tests only the other requests, once the collectives are seen to be complete. */
static int test_all(struct request_call *call, const struct step *next)
{
    const int count = call->flag ? request_count(call) : 0;
    int complete = 1, error = MPI_SUCCESS;
    for (int i = 0; i < count && complete && error == MPI_SUCCESS; i++) {
        struct collective *const collective = collective_at(call, i);
        if (!collective || collective->state != ACTIVE)
            continue;
        error = look_at(collective, mpi_request_load(call->requests, (size_t)i), &complete);
    }
    if (!complete)
        *call->flag = 0;
    else if (error == MPI_SUCCESS)
        error = pass_on(call, next);
    for (int i = 0; i < count; i++) {
        struct collective *const collective = collective_at(call, i);
        if (collective && collective->state == SEEN_COMPLETE)
            collective->state = ACTIVE;
    }
    return error;
}

const struct fix persistent_collective_wait = {
    .id = "persistent-collective-wait",
    .summary = "Waiting for an inactive persistent collective hangs, and MPI_Testall fails on a "
               "completed one",
    .cause = "MPICH waits for ever for a persistent collective that was never started. "
             "MPI_Testall reports an internal error for one that has completed, and for a "
             "partitioned request too. Before 4.2, the "
             "-any and -some calls also report a completed one again.",
    .repair = "While such a request is inactive, the library is given MPI_REQUEST_NULL in its "
              "place. MPI_Testall completes it with MPI_Wait. Waits and tests are watched only "
              "after the program's first persistent collective or partitioned request.",
    .calls = "MPI_Barrier_init MPI_Bcast_init MPI_Gather*_init MPI_Scatter*_init MPI_All*_init "
             "MPI_Reduce*_init MPI_Scan_init MPI_Exscan_init MPI_Neighbor_*_init MPI_Psend_init "
             "MPI_Precv_init",
    .upstream = "https://github.com/pmodels/mpich/commit/e0627dc88e",
    .harm = HARM_HANG,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, PERSISTENT, made_collective),
                   ON_FAMILY_FORMS(reduce, PERSISTENT, made_reduction),
                   ON_FAMILY(partitioned, made_partitioned)),
    .late_hooks = HOOKS(ON(Testall, test_all)),
};
