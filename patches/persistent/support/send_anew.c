#include "patches/persistent/support/send_anew.h"

#include "shim/mpi/object_table.h"

struct persistent_send {
    struct record record;
    struct point_to_point_call call;
    send_starter *starter;
    mpi_request send;
};

static int start(struct record *record)
{
    struct persistent_send *const send = (struct persistent_send *)record;
    return send->starter(&send->call, &send->send);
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

bool send_anew(const struct point_to_point_call *call, send_starter *starter)
{
    static const struct record_type type = {
        KIND_REQUEST,   sizeof(struct persistent_send), .free = free_the_send, .persistent = true,
        .start = start, .stand_in = the_send,           .complete = complete};
    const struct persistent_send send = {
        .call = *call, .starter = starter, .send = MPI_REQUEST_NULL};
    return record_add(&type, mpi_request_load(call->request, 0), &send.record);
}
