#include "patches/persistent/support/arrival.h"

#include "shim/mpi/object_table.h"

struct arrival {
    struct record record;
    size_t partitions;
    const struct partitioned_setup *setup;
    const struct partitioned_state *state;
};

static const struct record_type arrivals = {KIND_REQUEST, sizeof(struct arrival),
                                            .persistent = true};

bool arrival_follow(mpi_request request, int partitions, const struct partitioned_setup *setup,
                    size_t setup_size)
{
    const struct arrival arrival = {.partitions = (size_t)partitions,
                                    .setup = setup,
                                    .state =
                                        partitioned_state_before((const char *)setup - setup_size)};
    return record_add(&arrivals, request, &arrival.record);
}

static bool has_arrived(const struct arrival *arrival, const int32_t *flags, size_t partition)
{
    const size_t sent = arrival->setup->partitions, own = arrival->partitions;
    for (size_t i = partition * sent / own; i * own < (partition + 1) * sent; i++)
        if (!__atomic_load_n(&flags[i], __ATOMIC_ACQUIRE))
            return false;
    return true;
}

int arrival_answer(struct partition_call *call, const struct step *next, const struct fix *fix)
{
    const struct arrival *arrival = (struct arrival *)record_find(&arrivals, call->request);
    if (!arrival || !call->flag || (size_t)call->partition >= arrival->partitions)
        return pass_on(call, next);
    const int32_t *flags = __atomic_load_n(&arrival->state->flags, __ATOMIC_ACQUIRE);
    if (flags && (arrival->setup->partitions == arrival->partitions || !fix_engage(fix)))
        return pass_on(call, next);
    /* Until the two sides have met there are no flags, and another thread may make them meanwhile.
     * The question for the whole request lets the library make progress. */
    *call->flag = flags && has_arrived(arrival, flags, (size_t)call->partition);
    return *call->flag ? MPI_SUCCESS
                       : mpi_Request_get_status(call->request, call->flag, MPI_STATUS_IGNORE);
}
