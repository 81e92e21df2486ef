/* everyday MISTAKE, on two ranks. A comment marks the line that must be named. */
#include "../lib/hung_job.h"

#include <mpi.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

enum { BIG = 1 << 18 };
static int big[BIG], other[BIG], small[8], rank, peer;
static MPI_Request requests[2];
static const char *mistake;

static int is(const char *name)
{
    return strcmp(mistake, name) == 0;
}

static void hangs(void)
{
    if (is("recv-recv"))
        MPI_Recv(small, 1, MPI_INT, peer, 0, WORLD, IGNORE); /* recv-recv */
    if (is("send-send"))
        MPI_Send(big, BIG, MPI_INT, peer, 0, WORLD); /* send-send */
    if (is("wrong-tag") && rank == 0)
        MPI_Send(small, 1, MPI_INT, 1, 7, WORLD);
    if (is("wrong-tag") && rank == 1)
        MPI_Recv(small, 1, MPI_INT, 0, 8, WORLD, IGNORE); /* wrong-tag */
    if (is("barrier-vs-recv") && rank == 0)
        MPI_Barrier(WORLD); /* barrier-vs-recv */
    if (is("barrier-vs-recv") && rank == 1)
        MPI_Recv(small, 1, MPI_INT, 0, 8, WORLD, IGNORE);
}

static void collectives(void)
{
    MPI_Comm dups[2];
    MPI_Comm_dup(WORLD, &dups[0]);
    MPI_Comm_dup(WORLD, &dups[1]);
    if (is("skipped") && rank == 1)
        MPI_Allreduce(MPI_IN_PLACE, small, 1, MPI_INT, MPI_SUM, WORLD); /* skipped */
    if (is("skipped-on-dup") && rank == 1)
        MPI_Allreduce(MPI_IN_PLACE, small, 1, MPI_INT, MPI_SUM, dups[0]); /* skipped-on-dup */
    if (is("crossed"))
        MPI_Barrier(dups[rank]); /* crossed */
    if (is("count-mismatch"))
        MPI_Bcast(small, rank ? 8 : 4, MPI_INT, 0, WORLD); /* count-mismatch */
    if (is("in-place-off-root"))
        MPI_Reduce(MPI_IN_PLACE, small, 1, MPI_INT, MPI_SUM, 0, WORLD); /* in-place-off-root */
    if (is("skipped-across")) {
        MPI_Comm inter;
        MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, peer, 0, &inter);
        if (rank == 1)
            MPI_Barrier(inter); /* skipped-across */
    }
}

static void messages(void)
{
    if (is("unmatched-send") && rank == 0)
        MPI_Send(small, 1, MPI_INT, 1, 7, WORLD); /* unmatched-send */
    if ((is("never-waited") || is("truncated")) && rank == 0)
        MPI_Send(small, 8, MPI_INT, 1, 0, WORLD);
    if (is("never-waited") && rank == 1)
        MPI_Irecv(other, 8, MPI_INT, 0, 0, WORLD, requests); /* never-waited */
    if (is("truncated") && rank == 1)
        MPI_Recv(other, 2, MPI_INT, 0, 0, WORLD, IGNORE); /* truncated */
    if (is("reused-in-flight")) {
        MPI_Isend(big, BIG, MPI_INT, peer, 0, WORLD, requests); /* reused-in-flight */
        big[BIG - 1] = 2;
        MPI_Recv(other, BIG, MPI_INT, peer, 0, WORLD, IGNORE);
        MPI_Wait(requests, IGNORE);
    }
    for (int i = 0; i < 2 && is("one-buffer"); i++)
        MPI_Irecv(other, 4, MPI_INT, peer, i, WORLD, &requests[i]); /* one-buffer */
}

static void one_sided(void)
{
    int *base;
    MPI_Win window;
    MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &base, &window);
    if (is("put-no-epoch"))
        MPI_Put(small, 1, MPI_INT, peer, 0, 1, MPI_INT, window); /* put-no-epoch */
    MPI_Win_fence(0, window);
    if (is("put-out-of-bounds"))
        MPI_Put(small, 1, MPI_INT, peer, 4, 1, MPI_INT, window); /* put-out-of-bounds */
    MPI_Win_fence(0, window);
    MPI_Win_free(&window);
}

int main(int argc, char **argv)
{
    mistake = argv[1];
    if (is("before-init"))
        MPI_Barrier(WORLD); /* before-init */
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    peer = 1 - rank;
    end_when_logged();
    one_sided();
    collectives();
    messages();
    hangs();
    MPI_Finalize(); /* skipped */
    if (is("after-finalize"))
        MPI_Barrier(WORLD); /* after-finalize */
    return 0;
}
