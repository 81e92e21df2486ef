/* Who sends what to whom in each collective that moves data, and so which of its arguments count on
 * this rank. The others may hold any bits. */
#pragma once

#include "shim/mpi/comm_facts.h"

enum pattern { NO_DATA, BROADCAST, TO_ROOT, FROM_ROOT, AMONG_ALL, AMONG_NEIGHBOURS };

enum holding {
    ONE_BLOCK,     /* the same for every peer */
    EVEN_BLOCKS,   /* as in MPI_Alltoall */
    VARIED_BLOCKS, /* as in MPI_Alltoallv */
    TYPED_BLOCKS,  /* as in MPI_Alltoallw */
};

struct collective_shape {
    enum pattern pattern;
    enum holding send, receive;
};

struct collective_shape shape_of(unsigned function);

static inline bool has_root(enum pattern pattern)
{
    return pattern == BROADCAST || pattern == TO_ROOT || pattern == FROM_ROOT;
}

/* Where a function takes MPI_IN_PLACE for some buffer, on an intracommunicator. */
enum in_place_use { NEVER, AT_ROOT, ON_ALL_RANKS };

/* One of the two buffers, as this rank takes part. */
struct part {
    struct neighbourhood peers; /* none if the buffer is not significant */
    enum in_place_use in_place;
};

struct parts {
    struct part send, receive;
};

static inline struct parts parts_of(enum pattern pattern, const struct comm_facts *comm, int root)
{
    const struct part none = {{0, 0}, NEVER}, for_all = {{comm->peers, 0}, NEVER};
    const struct part of_member = {{root >= 0, 0}, AT_ROOT};
    switch (pattern) {
    case BROADCAST:
        return (struct parts){none, {{root != MPI_PROC_NULL, 0}, NEVER}};
    case TO_ROOT:
        return (struct parts){of_member, is_root(comm, root) ? for_all : none};
    case FROM_ROOT:
        return (struct parts){is_root(comm, root) ? for_all : none, of_member};
    case AMONG_ALL:
        return (struct parts){{{comm->peers, 0}, ON_ALL_RANKS}, for_all};
    case AMONG_NEIGHBOURS:
        return (struct parts){{comm->destinations, NEVER}, {comm->sources, NEVER}};
    default:
        return (struct parts){none, none};
    }
}

/* For how many peers each buffer's counts and types are read: none where it is MPI_IN_PLACE. */
struct significant {
    int sent, received;
};

struct significant significant_blocks(const struct collective_call *call);
