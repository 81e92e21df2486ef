/* The buffers of a collective that moves data, as blocks. */
#pragma once

#include "checks/arguments/blocks.h"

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
