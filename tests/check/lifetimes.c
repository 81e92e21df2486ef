/* Wrong and right uses of requests and messages, on the real library. Each rank talks to itself. */
#include "fixture.h"

#include <stdlib.h>

#define IGNORE MPI_STATUS_IGNORE

static MPI_Comm self;
static int sent[8], got[16];
static MPI_Request requests[20], late;

static void send_to_self(int count, int tag)
{
    MPI_Bsend(sent, count, MPI_INT, 0, tag, self);
}

static void overlaps(void)
{
    MPI_Datatype even;
    MPI_Type_vector(4, 1, 2, MPI_INT, &even);
    MPI_Type_commit(&even);
    MPI_Irecv(got, 1, even, 0, 0, self, &requests[0]);
    MPI_Irecv(got + 1, 1, even, 0, 1, self, &requests[1]); /* interleaved */
    MPI_Irecv(got + 8, 4, MPI_INT, 0, 2, self, &requests[2]);
    MPI_Irecv(got + 12, 4, MPI_INT, 0, 3, self, &requests[3]); /* adjacent */
    MPI_Irecv(got + 8, 0, MPI_INT, 0, 4, self, &requests[4]);
    MPI_Irecv(got + 8, 4, MPI_INT, MPI_PROC_NULL, 0, self, &requests[5]);
    MPI_Recv_init(got + 8, 4, MPI_INT, 0, 6, self, &requests[7]); /* not started */
    CALL("receives-overlap the receive buffer", MPI_Irecv, got + 11, 1, MPI_INT, 0, 5, self,
         &requests[6]);
    send_to_self(1, 7);
    CALL("receives-overlap the receive buffer", MPI_Recv, got + 15, 1, MPI_INT, 0, 7, self, IGNORE);
    for (int tag = 0; tag <= 6; tag++)
        send_to_self(0, tag);
    MPI_Waitall(7, requests, MPI_STATUSES_IGNORE);
    MPI_Start(&requests[7]);
    for (int flag = 0; !flag;)
        MPI_Request_get_status(requests[7], &flag, IGNORE);
    MPI_Sendrecv(sent, 4, MPI_INT, 0, 0, got + 8, 4, MPI_INT, 0, 0, self, IGNORE);
    MPI_Wait(&requests[7], IGNORE);
    MPI_Request_free(&requests[7]);
    MPI_Type_free(&even);
}

static void changed_buffers(void)
{
    MPI_Datatype even;
    MPI_Type_vector(4, 1, 2, MPI_INT, &even);
    MPI_Type_commit(&even);
    MPI_Ssend_init(sent, 1, even, 0, 0, self, requests);
    MPI_Type_free(&even);
    for (int changed = 5; changed <= 6; changed++) { /* a gap, and then data */
        sent[0]++;
        MPI_Start(requests);
        sent[changed]++;
        MPI_Recv(got, 4, MPI_INT, 0, 0, self, IGNORE);
        MPI_Wait(requests, IGNORE);
    }
    expect("MPI_Ssend_init", "send-buffer-changed the send buffer");
    MPI_Request_free(requests);
}

static void truncations(void)
{
    MPI_Message message;
    int index, indices[2];
    send_to_self(8, 1);
    CALL("message-truncated the message from source 0 with tag 1", MPI_Recv, got, 2, MPI_INT,
         MPI_ANY_SOURCE, MPI_ANY_TAG, self, IGNORE);
    send_to_self(8, 2);
    CALL("message-truncated the message from source 0 with tag 2", MPI_Irecv, got, 2, MPI_INT, 0, 2,
         self, requests);
    MPI_Wait(requests, IGNORE);
    send_to_self(8, 3);
    CALL("message-truncated the message from source 0 with tag 3", MPI_Irecv, got, 2, MPI_INT, 0,
         MPI_ANY_TAG, self, &requests[1]);
    MPI_Waitany(2, requests, &index, IGNORE);
    send_to_self(8, 4);
    CALL("message-truncated the message from source 0 with tag 4", MPI_Irecv, got, 2, MPI_INT, 0, 4,
         self, &requests[1]);
    MPI_Waitsome(2, requests, &index, indices, MPI_STATUSES_IGNORE);
    for (int i = 0; i < 19; i++) {
        send_to_self(0, 0);
        MPI_Irecv(got, 0, MPI_INT, 0, 0, self, &requests[i]);
    }
    send_to_self(8, 5);
    CALL("message-truncated the message from source 0 with tag 5", MPI_Irecv, got, 2, MPI_INT, 0, 5,
         self, &requests[19]);
    MPI_Waitall(20, requests, MPI_STATUSES_IGNORE);
    send_to_self(8, 6);
    MPI_Mprobe(0, 6, self, &message, IGNORE);
    CALL("message-truncated the message from source 0 with tag 6", MPI_Mrecv, got, 2, MPI_INT,
         &message, IGNORE);
}

static void freed_communicators(void)
{
    MPI_Comm comm, other;
    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_dup(WORLD, &other);
    for (int dest = 0; dest < 3 && rank == 0; dest++) {
        MPI_Isend(sent, 1, MPI_INT, dest, 9, comm, &requests[1 + dest]);
        if (dest)
            MPI_Send(sent, 1, MPI_INT, dest, 9, other);
    }
    MPI_Probe(0, 9, comm, IGNORE);
    if (rank)
        MPI_Probe(0, 9, other, IGNORE);
    MPI_Recv_init(got, 1, MPI_INT, 0, 9, comm, requests);
    MPI_Comm_free(&comm);
    MPI_Start(requests);
    MPI_Wait(requests, IGNORE);
    MPI_Request_free(requests);
    MPI_Waitall(rank ? 0 : 3, &requests[1], MPI_STATUSES_IGNORE);
    CALL(rank ? "message-unreceived a message from source 0 with tag 9" : NULL, MPI_Comm_free,
         &other);
}

/* Open MPI frees the communicator at once. MPICH waits for the request, so it gets none. */
static void disconnection(void)
{
#ifdef OPEN_MPI
    MPI_Comm comm;
    MPI_Comm_dup(MPI_COMM_SELF, &comm);
    CALL("request-pending its request", MPI_Irecv, got, 0, MPI_INT, 0, 12, comm, requests);
    MPI_Send(sent, 0, MPI_INT, 0, 12, comm);
    MPI_Comm_disconnect(&comm);
    MPI_Wait(requests, IGNORE);
#endif
}

static int complete_late(MPI_Comm comm, int key, void *value, void *state)
{
    (void)comm, (void)key, (void)value, (void)state;
    send_to_self(0, 10);
    if (MPI_Wait(&late, IGNORE) != MPI_SUCCESS)
        abort();
    return MPI_SUCCESS;
}

int main(void)
{
    static char room[1 << 16];
    MPI_Errhandler handler;
    int key;
    start();
    MPI_Comm_dup(MPI_COMM_SELF, &self);
    MPI_Comm_get_errhandler(self, &handler);
    if (handler != MPI_ERRORS_ARE_FATAL || MPI_Errhandler_free(&handler) != MPI_SUCCESS)
        abort();
    MPI_Comm_set_errhandler(self, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Buffer_attach(room, sizeof room);
    overlaps();
    changed_buffers();
    truncations();
    freed_communicators();
    disconnection();

    /* A callback in MPI_Finalize may complete a request. An inactive one need not be freed. */
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, complete_late, &key, NULL);
    MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    MPI_Irecv(got, 0, MPI_INT, 0, 10, self, &late);
    MPI_Send_init(sent, 1, MPI_INT, 0, 0, self, requests);
    send_to_self(0, 11);
    CALL("request-pending its request", MPI_Irecv, got, 0, MPI_INT, 0, 11, self, &requests[1]);
    for (int flag = 0; !flag;)
        MPI_Request_get_status(requests[1], &flag, IGNORE);
    return stop();
}
