/* What is asked of a communicator again and again, kept in the table of objects. */
#pragma once

#include "shim/mpi/object_table.h"

/* The blocks of one buffer in a collective. */
struct neighbourhood {
    int count;
    uint64_t absent; /* bit i % 64 is set if neighbour i is MPI_PROC_NULL */
};

struct comm_facts {
    struct record record;
    int rank, size;
    int peers; /* the size, or that of an intercommunicator's remote group */
    bool inter;
    struct neighbourhood sources, destinations;
};

extern HIDDEN const struct record_type comm_facts_type;

/* NULL if the handle is not a communicator. The facts may lie in `spare`. */
static inline const struct comm_facts *comm_facts(mpi_comm comm, struct comm_facts *spare)
{
    return (const struct comm_facts *)record_get(&comm_facts_type, comm, &spare->record);
}

static inline bool is_root(const struct comm_facts *comm, int root)
{
    return root == (comm->inter ? MPI_ROOT : comm->rank);
}
