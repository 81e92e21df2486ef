#include "shim/mpi/collective.h"

struct collective_shape shape_of(unsigned function)
{
    static const struct collective_shape shapes[] = {
        [CALL_Barrier] = {NO_DATA, ONE_BLOCK, ONE_BLOCK},
        [CALL_Bcast] = {BROADCAST, ONE_BLOCK, ONE_BLOCK},
        [CALL_Gather] = {TO_ROOT, ONE_BLOCK, EVEN_BLOCKS},
        [CALL_Gatherv] = {TO_ROOT, ONE_BLOCK, VARIED_BLOCKS},
        [CALL_Scatter] = {FROM_ROOT, EVEN_BLOCKS, ONE_BLOCK},
        [CALL_Scatterv] = {FROM_ROOT, VARIED_BLOCKS, ONE_BLOCK},
        [CALL_Allgather] = {AMONG_ALL, ONE_BLOCK, EVEN_BLOCKS},
        [CALL_Allgatherv] = {AMONG_ALL, ONE_BLOCK, VARIED_BLOCKS},
        [CALL_Alltoall] = {AMONG_ALL, EVEN_BLOCKS, EVEN_BLOCKS},
        [CALL_Alltoallv] = {AMONG_ALL, VARIED_BLOCKS, VARIED_BLOCKS},
        [CALL_Alltoallw] = {AMONG_ALL, TYPED_BLOCKS, TYPED_BLOCKS},
        [CALL_Neighbor_allgather] = {AMONG_NEIGHBOURS, ONE_BLOCK, EVEN_BLOCKS},
        [CALL_Neighbor_allgatherv] = {AMONG_NEIGHBOURS, ONE_BLOCK, VARIED_BLOCKS},
        [CALL_Neighbor_alltoall] = {AMONG_NEIGHBOURS, EVEN_BLOCKS, EVEN_BLOCKS},
        [CALL_Neighbor_alltoallv] = {AMONG_NEIGHBOURS, VARIED_BLOCKS, VARIED_BLOCKS},
        [CALL_Neighbor_alltoallw] = {AMONG_NEIGHBOURS, TYPED_BLOCKS, TYPED_BLOCKS},
    };
    return shapes[function];
}

struct significant significant_blocks(const struct collective_call *call)
{
    struct comm_facts spare;
    const struct comm_facts *comm = comm_facts(call->comm, &spare);
    if (!comm)
        return (struct significant){0};
    const struct parts parts = parts_of(shape_of(call->symbol->function).pattern, comm, call->root);
    return (struct significant){call->sendbuf == MPI_IN_PLACE ? 0 : parts.send.peers.count,
                                call->recvbuf == MPI_IN_PLACE ? 0 : parts.receive.peers.count};
}
