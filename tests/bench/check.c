/* What the preload adds to a call, on one rank. Short batches through the preload take turns with
 * batches straight to the library, so that both meet the same machine. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { BATCH = 2000, ROUNDS = 201 };

static MPI_Comm comm;
static MPI_Datatype column;
static double a[8], b[8];

/* The library's own function, or else the one that the program is bound to. */
static void *library;
#define FUNCTION(name, bare) ((bare) ? (__typeof__(&(name)))dlsym(library, #name) : (name))

#define TIMED(label, name, ...)                          \
    static void label(int bare)                          \
    {                                                    \
        __typeof__(&(name)) call = FUNCTION(name, bare); \
        for (int i = 0; i < BATCH; i++)                  \
            call(__VA_ARGS__);                           \
    }

static const int one[] = {1}, zero[] = {0};
TIMED(bcast, MPI_Bcast, a, 1, MPI_DOUBLE, 0, comm)
TIMED(bcast_derived, MPI_Bcast, a, 1, column, 0, comm)
TIMED(reduce, MPI_Reduce, a, b, 1, MPI_DOUBLE, MPI_MAX, 0, comm)
TIMED(allreduce, MPI_Allreduce, a, b, 1, MPI_DOUBLE, MPI_SUM, comm)
TIMED(allgather, MPI_Allgather, a, 1, MPI_DOUBLE, b, 1, MPI_DOUBLE, comm)
TIMED(alltoallv, MPI_Alltoallv, a, one, zero, MPI_DOUBLE, b, one, zero, MPI_DOUBLE, comm)
static MPI_Datatype doubles[1];
TIMED(alltoallw, MPI_Alltoallw, a, one, zero, doubles, b, one, zero, doubles, comm)
TIMED(reduce_scatter, MPI_Reduce_scatter, a, b, one, MPI_DOUBLE, MPI_SUM, comm)
TIMED(sendrecv, MPI_Sendrecv, a, 1, MPI_DOUBLE, 0, 0, b, 1, MPI_DOUBLE, 0, 0, comm,
      MPI_STATUS_IGNORE)

/* Only the send goes through the preload. */
static void send(int bare)
{
    __typeof__(&MPI_Irecv) post = FUNCTION(MPI_Irecv, 1);
    __typeof__(&MPI_Send) call = FUNCTION(MPI_Send, bare);
    __typeof__(&MPI_Wait) wait = FUNCTION(MPI_Wait, 1);
    for (int i = 0; i < BATCH; i++) {
        MPI_Request request;
        post(b, 1, MPI_DOUBLE, 0, 0, comm, &request);
        call(a, 1, MPI_DOUBLE, 0, 0, comm);
        wait(&request, MPI_STATUS_IGNORE);
    }
}

/* Three calls. */
static void exchange(int bare)
{
    __typeof__(&MPI_Irecv) post = FUNCTION(MPI_Irecv, bare);
    __typeof__(&MPI_Isend) start = FUNCTION(MPI_Isend, bare);
    __typeof__(&MPI_Waitall) wait = FUNCTION(MPI_Waitall, bare);
    for (int i = 0; i < BATCH; i++) {
        MPI_Request requests[2];
        post(b, 1, MPI_DOUBLE, 0, 0, comm, &requests[0]);
        start(a, 1, MPI_DOUBLE, 0, 0, comm, &requests[1]);
        wait(2, requests, (MPI_Status[2]){0});
    }
}

static int found;
TIMED(probe, MPI_Iprobe, 0, 0, comm, &found, MPI_STATUS_IGNORE)

static double nanoseconds_per_call(void (*batch)(int), int bare)
{
    struct timespec start, end;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &start);
    batch(bare);
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &end);
    return ((end.tv_sec - start.tv_sec) * 1e9 + (end.tv_nsec - start.tv_nsec)) / BATCH;
}

static int ascending(const void *left, const void *right)
{
    const double x = *(const double *)left, y = *(const double *)right;
    return (x > y) - (x < y);
}

static void measure(const char *name, void (*batch)(int))
{
    double bare[ROUNDS], added[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        bare[i] = nanoseconds_per_call(batch, 1);
        added[i] = nanoseconds_per_call(batch, 0) - bare[i];
    }
    qsort(bare, ROUNDS, sizeof *bare, ascending);
    qsort(added, ROUNDS, sizeof *added, ascending);
    printf("  %-26s %8.1f %+8.1f  (%+.1f to %+.1f)  x%.2f\n", name, bare[ROUNDS / 2],
           added[ROUNDS / 2], added[ROUNDS / 4], added[3 * ROUNDS / 4],
           1 + added[ROUNDS / 2] / bare[ROUNDS / 2]);
}

int main(int argc, char **argv)
{
    Dl_info object;
    MPI_Init(&argc, &argv);
    dladdr(dlsym(RTLD_NEXT, "PMPI_Get_library_version"), &object);
    library = dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    MPI_Type_vector(2, 1, 2, MPI_DOUBLE, &column);
    MPI_Type_commit(&column);
    doubles[0] = MPI_DOUBLE;

    measure("MPI_Send", send);
    measure("MPI_Sendrecv", sendrecv);
    measure("MPI_Irecv, Isend, Waitall", exchange);
    measure("MPI_Iprobe", probe);
    measure("MPI_Bcast", bcast);
    measure("MPI_Bcast, a derived type", bcast_derived);
    measure("MPI_Reduce", reduce);
    measure("MPI_Allreduce", allreduce);
    measure("MPI_Allgather", allgather);
    measure("MPI_Alltoallv", alltoallv);
    measure("MPI_Alltoallw", alltoallw);
    measure("MPI_Reduce_scatter", reduce_scatter);

    MPI_Type_free(&column);
    MPI_Comm_free(&comm);
    return MPI_Finalize();
}
