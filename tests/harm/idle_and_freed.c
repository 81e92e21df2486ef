/* Requests and datatypes at their edges, which the libraries get right: persistent requests for
 * MPI_PROC_NULL that outlive their communicator and are freed while active, a status that ends
 * within a struct, a reduce-scatter whose datatype and operation are freed under way, a long gather
 * between two groups beside a pending receive, and long messages of structs from two threads at
 * once.
 *
 * drives: persistent-proc-null get-elements-struct intercomm-mixed-types
 * spares: reduce-scatter-padded ucx-split-element
 * ranks: 4
 * runs on: debian-mpich
 */
#include "collective.h"

#include <pthread.h>

enum { RANKS = 4, LONG = 20000 };

static void null_peers(void)
{
    MPI_Comm comm;
    MPI_Request requests[3];
    int out = world_rank, in = -1, done = 0;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Send_init(&out, 1, MPI_INT, MPI_PROC_NULL, 0, comm, &requests[0]);
    MPI_Recv_init(&in, 1, MPI_INT, world_rank, 0, comm, &requests[1]);
    MPI_Ssend_init(&out, 1, MPI_INT, world_rank, 0, comm, &requests[2]);
    MPI_Comm_free(&comm);
    for (int round = 0; round < 3; round++, out++) {
        MPI_Startall(3, requests);
        MPI_Request_get_status(requests[0], &done, MPI_STATUS_IGNORE);
        compare(done, 1, "the flag of a send to nobody");
        MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
        compare(in, out, "the message to oneself");
    }
    MPI_Start(&requests[0]);
    for (int i = 0; i < 3; i++)
        MPI_Request_free(&requests[i]);
}

static void elements(MPI_Datatype record)
{
    MPI_Status status;
    int count;
    MPI_Status_set_elements(&status, MPI_BYTE, 2 * 12 + 4);
    MPI_Get_elements(&status, record, &count);
    compare(count, 5, "the elements of two structs and an int");
}

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
static void keep_first(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)type;
    for (int i = 0; i < *count; i++)
        ((int *)inout)[i] = ((const int *)in)[i];
}

static void unpadded_reduce_scatter(void)
{
    int out[RANKS], in = -1;
    MPI_Datatype one = vector_of(1, 1, 1, MPI_INT);
    MPI_Request request;
    MPI_Op op;
    MPI_Op_create(keep_first, 0, &op);
    for (int i = 0; i < RANKS; i++)
        out[i] = 10 * world_rank + i;
    MPI_Ireduce_scatter_block(out, &in, 1, one, op, MPI_COMM_WORLD, &request);
    MPI_Op_free(&op);
    MPI_Type_free(&one);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    compare(in, world_rank, "rank 0's int");
}

static void long_gather(void)
{
    static int out[LONG], all[2 * LONG];
    int last = -1;
    MPI_Comm inter = even_and_odd();
    MPI_Request pending;
    const int root = world_rank % 2 ? 1 : world_rank ? MPI_ROOT : MPI_PROC_NULL;
    out[LONG - 1] = world_rank;
    MPI_Irecv(&last, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, inter, &pending);
    MPI_Gather(out, LONG, MPI_INT, all, LONG, MPI_INT, root, inter);
    MPI_Send(&world_rank, 1, MPI_INT, world_rank / 2, 0, inter);
    MPI_Wait(&pending, MPI_STATUS_IGNORE);
    compare(last, world_rank ^ 1, "the pending receive");
    compare(all[2 * LONG - 1], root == MPI_ROOT ? 3 : 0, "the last int");
    MPI_Comm_free(&inter);
}

struct record {
    int number;
    double value;
};

static MPI_Datatype record_type;

/* Both sides have gaps, so the fragments end between elements. */
static void *swap_records(void *tag)
{
    struct record *out = calloc(2 * (size_t)LONG, sizeof *out), *in = out + LONG;
    for (int i = 0; i < LONG; i++)
        out[i] = (struct record){i, world_rank};
    MPI_Sendrecv(out, LONG - 1, record_type, world_rank ^ 1, *(int *)tag, in, LONG, record_type,
                 world_rank ^ 1, *(int *)tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    int wrong = in[LONG - 1].number != 0;
    for (int i = 0; i < LONG - 1; i++)
        wrong += in[i].number != i || in[i].value != (world_rank ^ 1);
    free(out);
    return wrong ? tag : NULL;
}

int main(int argc, char **argv)
{
    int level, tags[] = {1, 2};
    void *failed;
    pthread_t thread;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    record_type = struct_of(MPI_INT, MPI_DOUBLE, 8);
    null_peers();
    elements(record_type);
    unpadded_reduce_scatter();
    long_gather();
    pthread_create(&thread, NULL, swap_records, &tags[0]);
    compare(swap_records(&tags[1]) != NULL, 0, "a wrong record");
    pthread_join(thread, &failed);
    compare(failed != NULL, 0, "a wrong record in the second thread");
    MPI_Type_free(&record_type);
    return finish();
}
