/* Who sends what to whom in each collective that moves data. */
#pragma once

#include "checks/blocks.h"

enum pattern { NO_DATA, BROADCAST, TO_ROOT, FROM_ROOT, AMONG_ALL, AMONG_NEIGHBOURS };

struct shape {
    enum pattern pattern;
    enum holding send, receive;
};

#define COLLECTIVE_SHAPES(X)                                              \
    X(Barrier, NO_DATA, ONE_BLOCK, ONE_BLOCK)                             \
    X(Bcast, BROADCAST, ONE_BLOCK, ONE_BLOCK)                             \
    X(Gather, TO_ROOT, ONE_BLOCK, EVEN_BLOCKS)                            \
    X(Gatherv, TO_ROOT, ONE_BLOCK, VARIED_BLOCKS)                         \
    X(Scatter, FROM_ROOT, EVEN_BLOCKS, ONE_BLOCK)                         \
    X(Scatterv, FROM_ROOT, VARIED_BLOCKS, ONE_BLOCK)                      \
    X(Allgather, AMONG_ALL, ONE_BLOCK, EVEN_BLOCKS)                       \
    X(Allgatherv, AMONG_ALL, ONE_BLOCK, VARIED_BLOCKS)                    \
    X(Alltoall, AMONG_ALL, EVEN_BLOCKS, EVEN_BLOCKS)                      \
    X(Alltoallv, AMONG_ALL, VARIED_BLOCKS, VARIED_BLOCKS)                 \
    X(Alltoallw, AMONG_ALL, TYPED_BLOCKS, TYPED_BLOCKS)                   \
    X(Neighbor_allgather, AMONG_NEIGHBOURS, ONE_BLOCK, EVEN_BLOCKS)       \
    X(Neighbor_allgatherv, AMONG_NEIGHBOURS, ONE_BLOCK, VARIED_BLOCKS)    \
    X(Neighbor_alltoall, AMONG_NEIGHBOURS, EVEN_BLOCKS, EVEN_BLOCKS)      \
    X(Neighbor_alltoallv, AMONG_NEIGHBOURS, VARIED_BLOCKS, VARIED_BLOCKS) \
    X(Neighbor_alltoallw, AMONG_NEIGHBOURS, TYPED_BLOCKS, TYPED_BLOCKS)

#define AS_SHAPE_CASE(name, ...) \
    case CALL_##name:            \
        return (struct shape){__VA_ARGS__};

static inline struct shape shape_of(unsigned function)
{
    switch (function) {
        COLLECTIVE_SHAPES(AS_SHAPE_CASE) /* NOLINT(bugprone-branch-clone) */
    default:
        return (struct shape){NO_DATA, ONE_BLOCK, ONE_BLOCK};
    }
}

static inline bool has_root(enum pattern pattern)
{
    return pattern == BROADCAST || pattern == TO_ROOT || pattern == FROM_ROOT;
}

/* A call's two buffers. MPI_Neighbor_alltoallw's displacements are wide in every form. */
static inline struct blocks blocks_sent(const struct collective_call *call, enum holding holding,
                                        struct neighbourhood peers)
{
    const bool large = call->symbol->large;
    return (struct blocks){&send_names,
                           call->sendbuf,
                           call->sendcount,
                           call->sendtype,
                           peers,
                           holding,
                           large,
                           large || call->soffsets,
                           call->sendcounts,
                           call->soffsets ? (union mpi_counts){.wide = call->soffsets}
                                          : call->sdispls,
                           call->sendtypes};
}

static inline struct blocks blocks_received(const struct collective_call *call,
                                            enum holding holding, struct neighbourhood peers)
{
    const bool large = call->symbol->large;
    return (struct blocks){&receive_names,
                           call->recvbuf,
                           call->recvcount,
                           call->recvtype,
                           peers,
                           holding,
                           large,
                           large || call->roffsets,
                           call->recvcounts,
                           call->roffsets ? (union mpi_counts){.wide = call->roffsets}
                                          : call->rdispls,
                           call->recvtypes};
}
