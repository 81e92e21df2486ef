#include "shim/catalogue/fix.h"
#include "shim/mpi/object_table.h"

extern const struct fix freed_comm_request;

struct send {
    struct record record;
    mpi_comm comm;
};

static const struct record_type sends[] = {{KIND_REQUEST, sizeof(struct send), .persistent = false},
                                           {KIND_REQUEST, sizeof(struct send), .persistent = true}};

/* The communicator that was freed last, and that of the last send that was freed while pending. */
static _Atomic(mpi_comm) freed, abandoned;

static int note_send(struct point_to_point_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    mpi_comm reborn = call->comm;
    atomic_compare_exchange_strong(&freed, &reborn, NULL);
    if (error == MPI_SUCCESS && call->dest != MPI_PROC_NULL &&
        !mpi_is_built_in(mpi_request_load(call->request, 0)))
        record_add(&sends[call->symbol->form == PERSISTENT], mpi_request_load(call->request, 0),
                   &(struct send){.comm = call->comm}.record);
    return error;
}

static int before_request_ends(struct request_call *call, const struct step *next)
{
    mpi_request request = call->requests ? mpi_request_load(call->requests, 0) : NULL;
    for (size_t i = 0; i < COUNT_OF(sends); i++) {
        const struct send *send = (struct send *)record_find(&sends[i], request);
        int is_complete = 1;
        if (send)
            mpi_Request_get_status(request, &is_complete, MPI_STATUS_IGNORE);
        if (is_complete)
            continue;
        abandoned = send->comm;
        if (send->comm == freed)
            fix_engage(&freed_comm_request);
    }
    return pass_on(call, next);
}

static int before_comm_ends(struct comm_end_call *call, const struct step *next)
{
    mpi_comm comm = call->comm ? mpi_comm_load(call->comm, 0) : NULL;
    freed = comm;
    if (comm && comm == abandoned)
        fix_engage(&freed_comm_request);
    return pass_on(call, next);
}

#define ON_REQUESTS(name) ON_CALLS(name, NONBLOCKING | PERSISTENT, WITH_CREATED_COMM, note_send)

const struct fix freed_comm_request = {
    .id = "freed-comm-request",
    .summary =
        "The job stops on an assertion if a pending send and its communicator are both freed",
    .cause = "MVAPICH miscounts the references when such a send completes.",
    .repair = "None. It would take following every request, which slows every wait. Wait for the "
              "send, or free the communicator after the message has arrived.",
    .limits = "The diagnostic mode warns even if the send has completed between the two calls. It "
              "remembers only the last communicator.",
    .calls = "MPI_Request_free",
    .harm = HARM_CRASH,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES(RANGE_MVAPICH),
    .order = ORDER_OBSERVE,
    .hooks = HOOKS(ON_REQUESTS(Send), ON_REQUESTS(Ssend), ON(Request_free, before_request_ends),
                   ON(Comm_free, before_comm_ends)),
};
