/* What the rules need to know of a communicator. */
#pragma once

#include "checks/handle_cache.h"

/* The blocks of one buffer in a neighbourhood collective. */
struct neighbourhood {
    int count;
    uint64_t absent; /* bit i % 64 is set if neighbour i is MPI_PROC_NULL */
};

struct comm_facts {
    int rank, size;
    int peers; /* the size, or that of an intercommunicator's remote group */
    bool inter;
    struct neighbourhood sources, destinations;
};

struct comm_slot {
    slot_owner owner;
    struct comm_facts facts;
};

extern HIDDEN struct comm_slot comm_slots[SLOTS];

static inline const struct comm_facts *comm_facts_known(mpi_comm comm)
{
    struct comm_slot *slot = &comm_slots[slot_index(comm)];
    return LIKELY(slot_is_of(&slot->owner, comm)) ? &slot->facts : NULL;
}

const struct comm_facts *comm_facts_learn(mpi_comm comm, struct comm_facts *spare);

/* NULL if the handle is no communicator. The facts may lie in `spare`. */
static inline const struct comm_facts *comm_facts(mpi_comm comm, struct comm_facts *spare)
{
    const struct comm_facts *known = comm_facts_known(comm);
    return known ? known : comm_facts_learn(comm, spare);
}

static inline bool is_root(const struct comm_facts *comm, int root)
{
    return root == (comm->inter ? MPI_ROOT : comm->rank);
}

/* The ranks of the sources and then of the destinations, to be freed; NULL without memory. */
int *comm_neighbours(mpi_comm comm, const struct comm_facts *facts);
