#include "checks/comm_facts.h"

#include "shim/communicator.h"

#include <stdlib.h>

struct comm_slot comm_slots[SLOTS];

int *comm_neighbours(mpi_comm comm, const struct comm_facts *facts)
{
    const int in = facts->sources.count, out = facts->destinations.count;
    /* The second half takes a distributed graph's weights. */
    int *ranks = calloc(2 * ((size_t)in + (size_t)out) + 1, sizeof *ranks);
    int topology = MPI_UNDEFINED;
    if (!ranks || in + out == 0)
        return ranks;
    mpi_Topo_test(comm, &topology);
    if (topology == MPI_DIST_GRAPH) {
        int *weights = ranks + in + out;
        mpi_Dist_graph_neighbors(comm, in, ranks, weights, out, ranks + in, weights + in);
        return ranks;
    }
    if (topology == MPI_GRAPH)
        mpi_Graph_neighbors(comm, facts->rank, in, ranks);
    for (int i = 0; topology == MPI_CART && i < in; i += 2)
        mpi_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
    memcpy(ranks + in, ranks, (size_t)in * sizeof *ranks);
    return ranks;
}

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
    int *ranks = comm_neighbours(comm, facts);
    facts->sources.absent = absent_among(ranks, degrees.in);
    facts->destinations.absent = absent_among(ranks ? ranks + degrees.in : NULL, degrees.out);
    free(ranks);
}

const struct comm_facts *comm_facts_learn(mpi_comm comm, struct comm_facts *spare)
{
    int rank;
    if (!comm || comm == MPI_COMM_NULL || mpi_Comm_rank(comm, &rank) != MPI_SUCCESS)
        return NULL;
    *spare = (struct comm_facts){.rank = rank,
                                 .size = comm_size(comm),
                                 .peers = comm_peers(comm),
                                 .inter = comm_is_inter(comm)};
    if (!spare->inter)
        learn_neighbourhood(comm, spare);

    struct comm_slot *slot = &comm_slots[slot_index(comm)];
    if (slot_reserve(&slot->owner)) {
        slot->facts = *spare;
        slot_give_to_comm(&slot->owner, comm);
    }
    return spare;
}
