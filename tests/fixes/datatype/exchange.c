/* exchange FIRST_SEED SEEDS, on two ranks: rank 0 sends plain bytes, which its transport cuts
 * anywhere, and rank 1 receives them into random datatypes, in each kind of call. */
#include "typemap.h"

/* The first message stops at the end of an item, from where the restart must go back. */
static void by_persistent_request(const struct message *message, int rank)
{
    if (rank == 0) {
        const int half = message->count / 2 * (int)message->item.size;
        MPI_Send(message->packed, half, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
        MPI_Send(message->packed, (int)message->size, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
        return;
    }
    MPI_Request request;
    MPI_Recv_init(message->buffer, message->count, message->item.type, 0, 0, MPI_COMM_WORLD,
                  &request);
    for (int round = 0; round < 2; round++) {
        message_clear(message);
        MPI_Start(&request);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

/* The datatype may be freed while the receive that uses it is still to come. */
static void into_a_freed_type(const struct message *message, int rank)
{
    MPI_Request request = MPI_REQUEST_NULL;

    if (rank == 1) {
        MPI_Datatype copy;
        MPI_Type_dup(message->item.type, &copy);
        MPI_Irecv(message->buffer, message->count, copy, 0, 0, MPI_COMM_WORLD, &request);
        MPI_Type_free(&copy);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0)
        MPI_Send(message->packed, (int)message->size, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void unexpected(const struct message *message, int rank)
{
    if (rank == 0) {
        MPI_Send(message->packed, (int)message->size, MPI_PACKED, 1, 0, MPI_COMM_WORLD);
        return;
    }
    MPI_Message matched;
    MPI_Mprobe(0, 0, MPI_COMM_WORLD, &matched, MPI_STATUS_IGNORE);
    MPI_Mrecv(message->buffer, message->count, message->item.type, &matched, MPI_STATUS_IGNORE);
}

int main(int argc, char **argv)
{
    void (*const ways[])(const struct message *, int) = {by_persistent_request, into_a_freed_type,
                                                         unexpected};
    int rank, failures = 0;

    if (argc != 3)
        return 2;
    const long first = strtol(argv[1], NULL, 10), end = first + strtol(argv[2], NULL, 10);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    for (long seed = first; seed < end; seed++) {
        struct message message = random_message(seed);
        ways[seed % 3](&message, rank);
        if (rank == 1 && !message_arrived(&message) && failures++ < 10)
            printf("FAIL seed %ld\n", seed);
        message_free(&message);
    }
    if (rank == 1 && failures == 0)
        puts("PASS");
    MPI_Finalize();
    return failures != 0;
}
