#include "deep/support/rounds.h"

#include "deep/support/buffer.h"
#include "deep/support/company.h"
#include "deep/support/completion.h"
#include "deep/support/team.h"

const char *rounds_draw_form(const char *call)
{
    const char *name = form_draw(call, FORM_PERSISTENT);
    case_needs(form != FORM_PERSISTENT || HAS_PERSISTENT_COLLECTIVES, "persistent collectives");
    form_draw_size();
    return name;
}

int in_flight_draw(void)
{
    if (!draws(FEATURE_IN_FLIGHT, 25))
        return 1;
    const int count = 2 + roll("in flight", MOST_IN_FLIGHT - 1);
    tell("%d such calls are in flight at once, each with its own buffers", count);
    return count;
}

int repeats_draw(void)
{
    /* MPICH changes its algorithm after the first few calls on a communicator. */
    static const int repeats[] = {2, 2, 3, 7};
    if (!draws(FEATURE_REPEATS, form == FORM_PERSISTENT ? 70 : 25))
        return 1;
    const int count = PICK("repeats", repeats);
    tell("it is %s %d times, with new data", form == FORM_PERSISTENT ? "started" : "called", count);
    return count;
}

bool frees_early(void)
{
    if (!draws(FEATURE_FREED_EARLY, 15))
        return false;
    tell("datatypes and operations are freed while the requests use them");
    return true;
}

static void free_handles(const struct rounds *rounds)
{
    types_free();
    if (rounds->free_handles)
        rounds->free_handles();
    if (form == FORM_NONBLOCKING && roll("free the communicator", 3) == 0) {
        tell("so is the communicator, unless it is predefined");
        team_free();
    }
}

static void make_persistent(const struct rounds *rounds, void *const *instances, int count,
                            MPI_Request *requests)
{
    for (int i = 0; i < count; i++)
        rounds->call(instances[i], &requests[i]);
    if (frees_early())
        free_handles(rounds);
    if (draws(FEATURE_COMPLETION, 60) && roll("inactive", 16) == 0) {
        tell("MPI_Wait is called before the first start");
        MPI_Wait(requests, MPI_STATUS_IGNORE);
    }
}

void rounds_run(const struct rounds *rounds)
{
    const int count = form == FORM_BLOCKING ? 1 : in_flight_draw(), repeats = repeats_draw();
    void *instances[MOST_IN_FLIGHT];
    MPI_Request requests[MOST_IN_FLIGHT];
    for (int i = 0; i < count; i++)
        instances[i] = rounds->make();
    company_arrive();
    if (form == FORM_PERSISTENT)
        make_persistent(rounds, instances, count, requests);

    for (int round = 0; round < repeats; round++) {
        for (int i = 0; i < count; i++)
            rounds->fill(instances[i], data_key(round, i));
        if (form == FORM_PERSISTENT)
            start(count, requests);
        else
            for (int i = 0; i < count; i++)
                rounds->call(instances[i], &requests[i]);
        if (form == FORM_NONBLOCKING && round + 1 == repeats && frees_early())
            free_handles(rounds);
        if (form != FORM_BLOCKING)
            complete(count, requests, MPI_STATUSES_IGNORE);
        buffers_check();
    }
    for (int i = 0; form == FORM_PERSISTENT && i < count; i++)
        MPI_Request_free(&requests[i]);
}
