#include "deep/support/completion.h"

#include "deep/support/case.h"

#include <sched.h>

enum way { WAIT, TEST, GET_STATUS, WAITALL, TESTALL, WAITANY, TESTANY, WAITSOME, TESTSOME };

static const char *const names[] = {
    "MPI_Wait",    "MPI_Test",     "MPI_Request_get_status and MPI_Wait",
    "MPI_Waitall", "MPI_Testall",  "MPI_Waitany",
    "MPI_Testany", "MPI_Waitsome", "MPI_Testsome",
};

void give_way(void)
{
    sched_yield();
}

static void complete_one(enum way way, MPI_Request *request, MPI_Status *status)
{
    for (int is_done = way == WAIT; !is_done; give_way())
        if (way == TEST)
            MPI_Test(request, &is_done, status);
        else
            MPI_Request_get_status(*request, &is_done, status);
    if (way != TEST)
        MPI_Wait(request, way == WAIT ? status : MPI_STATUS_IGNORE);
}

/* Returns how many have completed, or MPI_UNDEFINED if none is active. */
static int complete_some(enum way way, int count, MPI_Request *requests, int *indices,
                         MPI_Status *statuses)
{
    int done = 1;
    if (way == WAITANY)
        MPI_Waitany(count, requests, indices, statuses);
    else if (way == TESTANY)
        MPI_Testany(count, requests, indices, &done, statuses);
    else if (way == WAITSOME)
        MPI_Waitsome(count, requests, &done, indices, statuses);
    else
        MPI_Testsome(count, requests, &done, indices, statuses);
    return way <= TESTANY && done && *indices == MPI_UNDEFINED ? MPI_UNDEFINED : done;
}

static void complete_in_any_order(enum way way, int count, MPI_Request *requests,
                                  MPI_Status *statuses)
{
    int *indices = NEW(int, count), *reports = NEW(int, count), total = 0, done;
    MPI_Status *some = NEW(MPI_Status, count);
    while ((done = complete_some(way, count, requests, indices, some)) != MPI_UNDEFINED) {
        for (int i = 0; i < done; i++, total++) {
            if (indices[i] < 0 || indices[i] >= count || reports[indices[i]]++)
                journal_give_up(ENTRY_WRONG, text_of("%s reports request %d, which is not active",
                                                     names[way], indices[i]));
            if (statuses != MPI_STATUSES_IGNORE)
                statuses[indices[i]] = some[i];
        }
        give_way();
    }
    expect("the number of completed requests", total, count);
}

void complete(int count, MPI_Request *requests, MPI_Status *statuses)
{
    const enum way way =
        draws(FEATURE_COMPLETION, 60) ? (enum way)roll("completion", COUNT_OF(names)) : WAIT;
    tell("requests are completed by %s", names[way]);
    if (way <= GET_STATUS)
        for (int i = 0; i < count; i++)
            complete_one(way, &requests[i],
                         statuses == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses[i]);
    else if (way == WAITALL)
        MPI_Waitall(count, requests, statuses);
    else if (way == TESTALL)
        for (int is_done = false; !is_done; give_way())
            MPI_Testall(count, requests, &is_done, statuses);
    else
        complete_in_any_order(way, count, requests, statuses);
}

void start(int count, MPI_Request *requests)
{
    /* MPI_Startall may start them in any order. */
    if (count == 1 && roll("startall", 2))
        MPI_Startall(count, requests);
    else
        for (int i = 0; i < count; i++)
            MPI_Start(&requests[i]);
}
