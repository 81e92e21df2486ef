#include "shim/mpi/comm_facts.h"

#include "shim/mpi/communicator.h"

#include <stdlib.h>

/* Neighbours that could not be listed count as absent, whose blocks are not judged. */
static uint64_t absent_among(const int *ranks, int count)
{
    uint64_t absent = 0;
    for (int i = 0; i < count; i++)
        if (!ranks || ranks[i] == MPI_PROC_NULL)
            absent |= UINT64_C(1) << i % 64;
    return absent;
}

static void learn_neighbourhood(mpi_comm comm, struct comm_facts *facts)
{
    const struct degrees degrees = comm_degrees(comm);
    facts->sources.count = degrees.in;
    facts->destinations.count = degrees.out;
    if (degrees.in + degrees.out == 0)
        return;
    int *ranks = comm_neighbours(comm, degrees);
    facts->sources.absent = absent_among(ranks, degrees.in);
    facts->destinations.absent = absent_among(ranks ? ranks + degrees.in : NULL, degrees.out);
    free(ranks);
}

static bool learn(struct record *record, void *handle)
{
    struct comm_facts *const facts = (struct comm_facts *)record;
    mpi_comm comm = handle;
    int rank;
    if (!comm || comm == MPI_COMM_NULL || mpi_Comm_rank(comm, &rank) != MPI_SUCCESS)
        return false;
    *facts = (struct comm_facts){.rank = rank,
                                 .size = comm_size(comm),
                                 .peers = comm_peers(comm),
                                 .inter = comm_is_inter(comm)};
    if (!facts->inter)
        learn_neighbourhood(comm, facts);
    return true;
}

const struct record_type comm_facts_type = {KIND_COMM, sizeof(struct comm_facts), .create = learn};
