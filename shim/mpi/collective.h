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

struct parts parts_of(enum pattern pattern, const struct comm_facts *comm, int root);

/* For how many peers each buffer's counts and types are read: none where it is MPI_IN_PLACE. */
struct significant {
    int sent, received;
};

struct significant significant_blocks(const struct collective_call *call);
