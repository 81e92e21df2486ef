#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"

extern const struct fix ssend_init_not_sync;

/* The program's request is never started itself, but keeps the communicator and the datatype alive.
 */
struct persistent_send {
    struct record record;
    struct point_to_point_call call;
    mpi_request send;
};

static int start(struct record *record)
{
    struct persistent_send *const send = (struct persistent_send *)record;
    const struct point_to_point_call *call = &send->call;
    return mpi_Issend_c(call->sendbuf, call->sendcount, call->sendtype, call->dest, call->sendtag,
                        call->comm, &send->send);
}

static mpi_request the_send(struct record *record)
{
    return ((struct persistent_send *)record)->send;
}

static void complete(struct record *record, mpi_status *status, bool is_final)
{
    (void)status;
    if (is_final)
        ((struct persistent_send *)record)->send = MPI_REQUEST_NULL;
}

static void free_the_send(struct record *record)
{
    if (the_send(record) != MPI_REQUEST_NULL)
        mpi_Request_free(&((struct persistent_send *)record)->send);
}

static int track(struct point_to_point_call *call, const struct step *next)
{
    static const struct record_type type = {
        KIND_REQUEST,   sizeof(struct persistent_send), .free = free_the_send, .persistent = true,
        .start = start, .stand_in = the_send,           .complete = complete};
    const struct persistent_send send = {.call = *call, .send = MPI_REQUEST_NULL};
    const int error = pass_on(call, next);
    if (error == MPI_SUCCESS && call->dest != MPI_PROC_NULL && fix_engage(&ssend_init_not_sync) &&
        !record_add(&type, mpi_request_load(call->request, 0), &send.record))
        fix_give_up(&ssend_init_not_sync, "there is no memory");
    return error;
}

const struct fix ssend_init_not_sync = {
    .id = "ssend-init-not-sync",
    .summary = "A request from MPI_Ssend_init completes before its receive is posted",
    .cause = "MPICH's ch4 device records MPI_Ssend_init as a standard send.",
    .repair = "Each start becomes an MPI_Issend. Waits and tests are watched only after the "
              "program's first MPI_Ssend_init.",
    .calls = "MPI_Ssend_init",
    .upstream = "https://github.com/pmodels/mpich/pull/6635",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH_CH4, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 3)}),
    .needs = NEEDS(NEED_MPICH_4),
    .hooks = HOOKS(ON_FORMS(Ssend, PERSISTENT, track)),
};
