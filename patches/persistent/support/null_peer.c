#include "patches/persistent/support/null_peer.h"

#include "shim/mpi/object_table.h"

struct null_peer {
    struct record record;
    mpi_comm comm;
    mpi_request receive; /* NULL while the request is inactive */
};

static int start(struct record *record)
{
    struct null_peer *const peer = (struct null_peer *)record;
    mpi_request receive = NULL;
    if (peer->receive)
        return MPI_SUCCESS;
    const int error = mpi_Irecv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, peer->comm, &receive);
    peer->receive = error == MPI_SUCCESS ? receive : NULL;
    return error;
}

/* Intel MPI takes the inactive request itself for a completed one. */
static mpi_request stand_in(struct record *record)
{
    const struct null_peer *peer = (struct null_peer *)record;
    return peer->receive ? peer->receive : MPI_REQUEST_NULL;
}

/* The status is set here, since the receive's own can have the fault irecv-procnull-status. */
static void complete(struct record *record, mpi_status *status, bool is_final)
{
    struct null_peer *const peer = (struct null_peer *)record;
    if (status && peer->receive) {
        *mpi_status_source(status) = MPI_PROC_NULL;
        *mpi_status_tag(status) = MPI_ANY_TAG;
    }
    if (is_final)
        peer->receive = NULL;
}

static void free_the_receive(struct record *record)
{
    struct null_peer *const peer = (struct null_peer *)record;
    if (peer->receive)
        mpi_Wait(&peer->receive, MPI_STATUS_IGNORE);
}

bool null_peer_follow(mpi_request request, mpi_comm comm)
{
    static const struct record_type type = {
        KIND_REQUEST,   sizeof(struct null_peer), .free = free_the_receive, .persistent = true,
        .start = start, .stand_in = stand_in,     .complete = complete};
    return record_add(&type, request, &(struct null_peer){.comm = comm}.record);
}
