/* The shortest calls that a fix watches, by the library's own symbols and by ours
 * in turn. The argument names the case. Prints the nanoseconds of a round for each pair of batches.
 */
#define _GNU_SOURCE
#include "clock.h"

#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <string.h>

enum { PAIRS = 101, ROUNDS = 5000 };

#define FIND(from, name) __typeof__(MPI_##name) *const name = dlsym(from, "MPI_" #name)

static MPI_Win window;

static void pack(void *from)
{
    FIND(from, Pack);
    for (int i = 0, packed; i < ROUNDS; i++)
        Pack(&i, 1, MPI_INT, &packed, sizeof packed, &(int){0}, MPI_COMM_SELF);
}

static void accumulate(void *from)
{
    FIND(from, Accumulate);
    for (int i = 0; i < ROUNDS; i++)
        Accumulate(&i, 1, MPI_INT, 0, 0, 1, MPI_INT, MPI_MAX, window);
}

static void put(void *from)
{
    FIND(from, Put);
    for (int i = 0; i < ROUNDS; i++)
        Put(&i, 1, MPI_INT, 0, 0, 1, MPI_INT, window);
}

static void broadcast(void *from)
{
    FIND(from, Bcast);
    for (int i = 0; i < ROUNDS; i++)
        Bcast(&(int){0}, 1, MPI_INT, 0, MPI_COMM_SELF);
}

/* A persistent send to MPI_PROC_NULL. */
static void send_to_nobody(void *from)
{
    FIND(from, Send_init);
    FIND(from, Start);
    FIND(from, Wait);
    MPI_Request request;
    Send_init(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request);
    for (int i = 0; i < ROUNDS; i++) {
        Start(&request);
        Wait(&request, MPI_STATUS_IGNORE);
    }
    MPI_Request_free(&request);
}

static void keep(void *in, void *inout, int *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
}

/* Two ints by a user's operation, from the start of a buffer or from one int into it. */
static void reduce(void *from, MPI_Aint offset)
{
    FIND(from, Allreduce);
    MPI_Datatype type;
    MPI_Op op;
    MPI_Op_create(keep, 1, &op);
    MPI_Type_create_hindexed_block(1, 1, &offset, MPI_INT, &type);
    MPI_Type_commit(&type);
    for (int i = 0, sent[3] = {0}, got[3]; i < ROUNDS; i++)
        Allreduce(sent, got, 2, type, op, MPI_COMM_WORLD);
    MPI_Type_free(&type);
    MPI_Op_free(&op);
}

/* A message to oneself, whose send request is waited for or freed. */
static void exchange(void *from, int frees)
{
    FIND(from, Wait);
    FIND(from, Request_free);
    for (int i = 0, got; i < ROUNDS; i++) {
        MPI_Request receive, send;
        MPI_Irecv(&got, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &receive);
        MPI_Isend(&i, 1, MPI_INT, 0, 0, MPI_COMM_SELF, &send);
        frees ? Request_free(&send) : Wait(&send, MPI_STATUS_IGNORE);
        Wait(&receive, MPI_STATUS_IGNORE);
    }
}

static double batch(const char *name, void *from)
{
    const double start = nanoseconds();
    if (strcmp(name, "pack") == 0)
        pack(from);
    else if (strcmp(name, "accumulate") == 0)
        accumulate(from);
    else if (strcmp(name, "put") == 0)
        put(from);
    else if (strcmp(name, "broadcast") == 0)
        broadcast(from);
    else if (strcmp(name, "nobody") == 0)
        send_to_nobody(from);
    else if (strcmp(name, "reduce") == 0)
        reduce(from, 0);
    else if (strcmp(name, "shifted") == 0)
        reduce(from, sizeof(int));
    else
        exchange(from, strcmp(name, "free") == 0);
    return (nanoseconds() - start) / ROUNDS;
}

int main(int argc, char **argv)
{
    Dl_info library;
    int *memory, rank;
    MPI_Request collective = MPI_REQUEST_NULL;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Win_allocate(sizeof *memory, 1, MPI_INFO_NULL, MPI_COMM_SELF, &memory, &window);
    MPI_Win_lock_all(0, window);
#if MPI_VERSION >= 4
    if (strcmp(argv[1], "wait") == 0)
        MPI_Barrier_init(MPI_COMM_SELF, MPI_INFO_NULL, &collective);
#endif
    dladdr(dlsym(RTLD_DEFAULT, "PMPI_Get_library_version"), &library);
    void *own = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    for (int pair = 0; pair < PAIRS; pair++) {
        const double baseline = batch(argv[1], own);
        const double ours = batch(argv[1], RTLD_DEFAULT);
        if (rank == 0)
            printf("%f %f\n", baseline, ours);
    }
    if (collective != MPI_REQUEST_NULL)
        MPI_Request_free(&collective);
    MPI_Win_unlock_all(window);
    MPI_Win_free(&window);
    return MPI_Finalize();
}
