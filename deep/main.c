/* The generator of `mpimend selftest --deep`. support/protocol.h says how it is run. */
#include "deep/families/families.h"
#include "deep/support/buffer.h"
#include "deep/support/company.h"
#include "deep/support/forms.h"
#include "deep/support/guard.h"
#include "deep/support/team.h"
#include "deep/support/tuning.h"

#include <stdio.h>
#include <stdlib.h>

static const struct family {
    void (*run_case)(void);
    int percent;
} families[] = {
    {collective_case, 24},  {reduction_case, 18},
    {neighborhood_case, 8}, {point_to_point_case, 10},
    {sendrecv_case, 4},     {partitioned_case, 1},
    {one_sided_case, 12},   {file_case, 10},
    {file_pointer_case, 2}, {pack_case, 4},
    {query_case, 2},        {communicator_case, 2},
    {topology_case, 3},
};

struct order {
    uint64_t number;
    unsigned without_features;
};

static const char *variable(const char *name)
{
    const char *value = getenv(name);
    if (!value) {
        fprintf(stderr, "%s is not set: this program is run by `mpimend selftest --deep`\n", name);
        exit(EXIT_FAILURE);
    }
    return value;
}

static int number_in(const char *name)
{
    return (int)strtol(variable(name), NULL, 10);
}

/* Returns the rest of the list. */
static const char *read_order(const char *list, struct order *order)
{
    char *end;
    order->number = strtoull(list, &end, 10);
    order->without_features = (unsigned)strtoul(end + (*end == ':'), &end, 16);
    return *end == ',' ? end + 1 : "";
}

/* All ranks meet, and get rank 0's word. By sends alone, since the collectives are on trial. */
static bool meet(MPI_Comm comm, bool has_case_ended, int word)
{
    if (world_rank > 0) {
        MPI_Send(NULL, 0, MPI_INT, 0, 0, comm);
        MPI_Recv(&word, 1, MPI_INT, 0, 0, comm, MPI_STATUS_IGNORE);
        return word;
    }
    for (int rank = 1; rank < world_size; rank++)
        MPI_Recv(NULL, 0, MPI_INT, rank, 0, comm, MPI_STATUS_IGNORE);
    if (has_case_ended)
        journal_write(ENTRY_END, "%s", "");
    for (int rank = 1; rank < world_size; rank++)
        MPI_Send(&word, 1, MPI_INT, rank, 0, comm);
    return word;
}

static double time_to_meet(MPI_Comm comm)
{
    enum { MEETINGS = 4 };
    meet(comm, false, true);
    const double start = processor_seconds();
    for (int i = 0; i < MEETINGS; i++)
        meet(comm, false, true);
    return (processor_seconds() - start) / MEETINGS;
}

static void run_case(uint64_t seed, const struct order *order)
{
    case_begin(seed, order->number, order->without_features);
    form_reset();
    tuning_tell();
    const struct family *family = families;
    for (int percent = roll("family", 100); percent >= family->percent; family++)
        percent -= family->percent;
    family->run_case();

    company_leave();
    buffers_forget();
    types_free();
    team_free();
    case_end();
}

int main(int argc, char **argv)
{
    enum { SECONDS_TO_FINALIZE = 2 };
    const uint64_t seed = (uint64_t)number_in("DEEP_SEED");
    const char *list = variable("DEEP_CASES");
    struct order order;
    read_order(list, &order);
    tuning_draw(seed, order.number / CASES_PER_JOB, order.without_features);

    int level;
    MPI_Comm meetings;
    MPI_Init_thread(&argc, &argv,
                    tuning_wants_threads() ? MPI_THREAD_MULTIPLE : MPI_THREAD_FUNNELED, &level);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    MPI_Comm_dup(MPI_COMM_WORLD, &meetings);
    journal_open(world_rank, number_in("DEEP_TELL"));
    guard_start(number_in("DEEP_PATIENCE"), time_to_meet(meetings));

    const double deadline = MPI_Wtime() + number_in("DEEP_SECONDS");
    bool goes_on = true;
    for (int place = 0; goes_on && *list; place++) {
        list = read_order(list, &order);
        journal_turn_to(place);
        run_case(seed, &order);
        goes_on = meet(meetings, true, MPI_Wtime() < deadline);
        guard_reset();
    }
    journal_turn_to(-1);
    guard_allow(SECONDS_TO_FINALIZE);
    MPI_Comm_free(&meetings);
    return MPI_Finalize();
}
