/* MPI_Isendrecv and MPI_Isendrecv_replace on an MPI-3 library. The send is buffered, and the
 * program waits for the receive. */
#include "shim/mpi/attribute.h"
#include "shim/mpi/sendrecv.h"
#include "wrappers/fallbacks/large_count.h"

#include <stdatomic.h>

struct message {
    struct message *next;
    mpi_request send;
    void *packed;
};

static _Atomic(struct message *) in_flight;

static void keep(struct message *message)
{
    message->next = in_flight;
    while (!atomic_compare_exchange_weak(&in_flight, &message->next, message))
        ;
}

static void retire_sent(bool wait)
{
    for (struct message *next, *message = atomic_exchange(&in_flight, NULL); message;
         message = next) {
        int done = 1;
        next = message->next;
        if (wait)
            mpi_Wait(&message->send, MPI_STATUS_IGNORE);
        else
            mpi_Test(&message->send, &done, MPI_STATUS_IGNORE);
        if (done) {
            free(message->packed);
            free(message);
        } else {
            keep(message);
        }
    }
}

static int finish_sends(mpi_comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    retire_sent(true);
    return MPI_SUCCESS;
}

static int send_buffered(const struct point_to_point_call *call)
{
    static atomic_bool will_finish;
    struct message *const message = malloc(sizeof *message);
    if (!message)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    if (!atomic_exchange(&will_finish, true))
        call_in_finalize((any_fn)finish_sends);

    mpi_count size;
    message->send = MPI_REQUEST_NULL;
    int error = sendrecv_pack(call, &message->packed, &size);
    if (error == MPI_SUCCESS)
        error = fits_int(size) ? mpi_Isend(message->packed, (int)size, MPI_PACKED, call->dest,
                                           call->sendtag, call->comm, &message->send)
                               : comm_raise(call->comm, large_count_refuse(call->symbol));
    keep(message);
    retire_sent(false);
    return error;
}

int sendrecv_fallback(struct point_to_point_call *call, const struct step *next)
{
    (void)next;
    int error = call->dest == MPI_PROC_NULL ? MPI_SUCCESS : send_buffered(call);
    if (error != MPI_SUCCESS)
        return error;
    mpi_request receive = MPI_REQUEST_NULL;
    error = mpi_Irecv(call->recvbuf, (int)call->recvcount, call->recvtype, call->source,
                      call->recvtag, call->comm, &receive);
    mpi_request_store(call->request, 0, receive);
    return error;
}
