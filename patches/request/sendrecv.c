#include "patches/request/sendrecv.h"

#include "shim/communicator.h"
#include "shim/narrow.h"

#include <pthread.h>
#include <stdlib.h>

struct message {
    struct message *older;
    mpi_request send;
    mpi_count size;
    char bytes[];
};

static mpi_count send_count(const struct point_to_point_call *call)
{
    return call->symbol->function == CALL_Sendrecv ? call->sendcount : call->recvcount;
}

bool sendrecv_is_exchange(const struct point_to_point_call *call)
{
    return call->source != MPI_PROC_NULL && call->dest != MPI_PROC_NULL &&
           call->comm != MPI_COMM_NULL && send_count(call) >= 0 && call->recvcount >= 0 &&
           sendrecv_send_type(call) != MPI_DATATYPE_NULL && call->recvtype != MPI_DATATYPE_NULL;
}

static int pack_into(struct message *message, const void *from, mpi_count count, mpi_type type,
                     mpi_comm comm)
{
    mpi_count position = 0;
    int narrow_position = 0;
    return mpi_has(Pack_c)
               ? mpi_Pack_c(from, count, type, message->bytes, message->size, &position, comm)
               : mpi_Pack(from, (int)count, type, message->bytes, (int)message->size,
                          &narrow_position, comm);
}

/* MPICH's MPI_Pack refuses MPI_BOTTOM, so the data is described from another address. */
static int pack_from_bottom(struct message *message, mpi_count count, mpi_type type, mpi_comm comm)
{
    const mpi_aint back = -(mpi_aint)message;
    mpi_type shifted;
    int error = mpi_Type_create_hindexed_block(1, 1, &back, type, &shifted);
    if (error != MPI_SUCCESS)
        return error;
    mpi_Type_commit(&shifted);
    error = pack_into(message, message, count, shifted, comm);
    mpi_Type_free(&shifted);
    return error;
}

/* Here and below, an error that is returned has been raised. */
static int pack(const struct point_to_point_call *call, struct message **packed)
{
    const void *from = call->symbol->function == CALL_Sendrecv ? call->sendbuf : call->recvbuf;
    mpi_type type = sendrecv_send_type(call);
    const mpi_count count = send_count(call);
    mpi_count size = 0;
    int error = mpi_Type_size_x(type, &size);
    if (error != MPI_SUCCESS)
        return error;
    if (count < 0 || __builtin_mul_overflow(size, count, &size) ||
        !(mpi_has(Pack_c) || narrow_fits(size)))
        return comm_raise(call->comm, MPI_ERR_COUNT);
    struct message *message = malloc(sizeof *message + (size_t)size);
    if (!message)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    message->size = size;
    if (size > 0)
        error = from ? pack_into(message, from, count, type, call->comm)
                     : pack_from_bottom(message, count, type, call->comm);
    if (error == MPI_SUCCESS)
        *packed = message;
    else
        free(message);
    return error;
}

static int free_message(mpi_type type, int key, void *message, void *unused)
{
    (void)type, (void)key, (void)unused;
    free(message);
    return MPI_SUCCESS;
}

/* MPICH holds the receive type until the whole exchange is over, and deletes its attributes only
 * then. So the message hangs on a twin of that type, and no wait call has to be watched. */
static int make_owner(mpi_type type, struct message *message, mpi_type *owner)
{
    int key, error = mpi_Type_contiguous(1, type, owner);
    if (error != MPI_SUCCESS)
        return error;
    mpi_Type_commit(owner);
    error = mpi_Type_create_keyval(NULL, (any_fn)free_message, &key, NULL);
    if (error == MPI_SUCCESS) {
        error = mpi_Type_set_attr(*owner, key, message);
        mpi_Type_free_keyval(&key);
    }
    if (error != MPI_SUCCESS)
        mpi_Type_free(owner);
    return error;
}

int sendrecv_packed(struct point_to_point_call *call, const struct fix *issuer)
{
    struct message *message = NULL;
    mpi_type owner;
    int error = pack(call, &message);
    if (!message)
        return error;
    error = make_owner(call->recvtype, message, &owner);
    if (error != MPI_SUCCESS) {
        free(message);
        return error;
    }
    struct point_to_point_call exchange = *call;
    exchange.sendbuf = message->bytes;
    exchange.sendcount = message->size;
    exchange.sendtype = MPI_PACKED;
    exchange.recvtype = owner;
    error = reissue(&exchange, issuer, CALL_Sendrecv, NONBLOCKING, true);
    mpi_Type_free(&owner);
    return error;
}

const char *sendrecv_prepare(const struct library *library)
{
    return library_is(library, LIBRARY_MPICH) && mpi_has(Isendrecv_c)
               ? NULL
               : "it counts on how MPICH's MPI_Isendrecv holds a datatype";
}

/* The fallback's sends that are still under way. */
static struct message *in_flight;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void retire_sent(bool wait)
{
    for (struct message **link = &in_flight; *link;) {
        struct message *message = *link;
        int done = 1;
        if (wait)
            mpi_Wait(&message->send, MPI_STATUS_IGNORE);
        else
            mpi_Test(&message->send, &done, MPI_STATUS_IGNORE);
        if (done) {
            *link = message->older;
            free(message);
        } else {
            link = &message->older;
        }
    }
}

static int finish_sends(mpi_comm comm, int key, void *value, void *unused)
{
    (void)comm, (void)key, (void)value, (void)unused;
    retire_sent(true);
    return MPI_SUCCESS;
}

static int copy_nothing(mpi_comm comm, int key, void *unused, void *value, void *copy, int *copied)
{
    (void)comm, (void)key, (void)unused, (void)value, (void)copy;
    *copied = 0;
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF. */
static void finish_at_finalize(void)
{
    int key;
    if (mpi_Comm_create_keyval((any_fn)copy_nothing, (any_fn)finish_sends, &key, NULL) ==
        MPI_SUCCESS)
        mpi_Comm_set_attr(MPI_COMM_SELF, key, NULL);
}

static int send_buffered(const struct point_to_point_call *call)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    struct message *message = NULL;
    int error = pack(call, &message);
    if (!message)
        return error;
    error = mpi_Isend(message->bytes, (int)message->size, MPI_PACKED, call->dest, call->sendtag,
                      call->comm, &message->send);
    if (error != MPI_SUCCESS) {
        free(message);
        return error;
    }
    pthread_once(&once, finish_at_finalize);
    pthread_mutex_lock(&lock);
    message->older = in_flight;
    in_flight = message;
    retire_sent(false);
    pthread_mutex_unlock(&lock);
    return MPI_SUCCESS;
}

/* On an MPI-3 library the send is buffered, and the program waits for the receive. */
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
