#include "deep/support/company.h"

#include "deep/support/case.h"
#include "deep/support/team.h"
#include "deep/support/tuning.h"

#include <mpi.h>
#include <pthread.h>
#include <string.h>

enum guest { NOBODY, SUM, DUPLICATE, CROSSED_DUPLICATE, MESSAGE, FREED_REQUEST };

static struct company {
    enum guest guest;
    MPI_Comm parent, duplicate;
    MPI_Request requests[2];
    int number;

    bool has_thread;
    pthread_t thread;
    MPI_Comm thread_comm;
} company;

static int sum_of_ranks(void)
{
    return world_size * (world_size - 1) / 2;
}

static void *work_beside(void *room)
{
    enum { ROUNDS = 4 };
    int *ranks = room;
    for (int round = 0; round < ROUNDS; round++) {
        int sum = -1;
        memset(ranks, -1, (size_t)world_size * sizeof *ranks);
        MPI_Allreduce(&world_rank, &sum, 1, MPI_INT, MPI_SUM, company.thread_comm);
        expect("the second thread's sum", sum, sum_of_ranks());
        MPI_Gather(&world_rank, 1, MPI_INT, ranks, 1, MPI_INT, 0, company.thread_comm);
        for (int i = 0; world_rank == 0 && i < world_size; i++)
            expect("a rank that the second thread gathered", ranks[i], i);
    }
    return NULL;
}

static void start_thread(void)
{
    int level;
    MPI_Query_thread(&level);
    if (level != MPI_THREAD_MULTIPLE)
        return;
    tell("a second thread calls MPI_Allreduce and MPI_Gather on a communicator of its own");
    MPI_Comm_dup(MPI_COMM_WORLD, &company.thread_comm);
    if (pthread_create(&company.thread, NULL, work_beside, NEW(int, world_size)) != 0)
        journal_give_up(ENTRY_LACKS, "a thread");
    company.has_thread = true;
}

static void start_duplicate(MPI_Comm parent)
{
    enum { POLLS = 30 };
    MPI_Comm_idup(parent, &company.duplicate, company.requests);
    for (int poll = 0, is_done; world_rank == 0 && poll < POLLS; poll++)
        MPI_Request_get_status(company.requests[0], &is_done, MPI_STATUS_IGNORE);
}

static void invite(enum guest guest)
{
    company.guest = guest;
    company.requests[0] = company.requests[1] = MPI_REQUEST_NULL;
    /* Collectives may cross only if they are on different communicators. */
    company.parent = MPI_COMM_WORLD;
    if (guest == MESSAGE || (guest == CROSSED_DUPLICATE && team_is_world()))
        MPI_Comm_dup(MPI_COMM_WORLD, &company.parent);
    switch (guest) {
    case SUM:
        tell("an MPI_Iallreduce on MPI_COMM_WORLD is under way");
        MPI_Iallreduce(&world_rank, &company.number, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD,
                       company.requests);
        break;
    case DUPLICATE:
        tell("an MPI_Comm_idup of MPI_COMM_WORLD is under way");
        start_duplicate(MPI_COMM_WORLD);
        break;
    case CROSSED_DUPLICATE:
        tell("even ranks start an MPI_Comm_idup of %s first, and odd ranks last",
             team_is_world() ? "another communicator" : "MPI_COMM_WORLD");
        if (world_rank % 2 == 0)
            start_duplicate(company.parent);
        break;
    case MESSAGE:
        tell("a receive from any source is pending on another communicator");
        MPI_Irecv(&company.number, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, company.parent,
                  company.requests);
        break;
    case FREED_REQUEST:
        tell("a persistent send to MPI_PROC_NULL was made and freed before");
        MPI_Send_init(NULL, 0, MPI_INT, MPI_PROC_NULL, 0, MPI_COMM_WORLD, company.requests);
        MPI_Request_free(company.requests);
        break;
    case NOBODY:
        break;
    }
}

static void see_off(enum guest guest)
{
    if (guest == CROSSED_DUPLICATE && world_rank % 2)
        start_duplicate(company.parent);
    if (guest == MESSAGE)
        MPI_Isend(&world_rank, 1, MPI_INT, (world_rank + 1) % world_size, 0, company.parent,
                  &company.requests[1]);
    MPI_Waitall(2, company.requests, (MPI_Status[2]){{0}});

    if (guest == DUPLICATE || guest == CROSSED_DUPLICATE) {
        MPI_Allreduce(&world_rank, &company.number, 1, MPI_INT, MPI_SUM, company.duplicate);
        MPI_Comm_free(&company.duplicate);
    }
    if (guest == MESSAGE)
        expect("the pending message", company.number, (world_rank + world_size - 1) % world_size);
    else if (guest != FREED_REQUEST)
        expect("the sum beside the call", company.number, sum_of_ranks());
    if (company.parent != MPI_COMM_WORLD)
        MPI_Comm_free(&company.parent);
}

void company_arrive(void)
{
    static const enum guest guests[] = {SUM,     DUPLICATE,    CROSSED_DUPLICATE, CROSSED_DUPLICATE,
                                        MESSAGE, FREED_REQUEST};
    if (tuning_wants_threads() && roll("thread", 2))
        start_thread();
    if (draws(FEATURE_COMPANY, 35))
        invite(PICK("guest", guests));
}

void company_leave(void)
{
    if (company.guest != NOBODY)
        see_off(company.guest);
    if (company.has_thread) {
        pthread_join(company.thread, NULL);
        MPI_Comm_free(&company.thread_comm);
    }
    company = (struct company){.guest = NOBODY};
}
