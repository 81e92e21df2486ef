#include "patches/support/counts.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"
#include "shim/mpi/type_contents.h"

#include <stdlib.h>

extern const struct fix ibcast_intercomm;

/* The root and the receivers agree on this. The root's neighbours only take a tag, in either call.
 */
static bool meets_the_fault(const struct collective_call *call)
{
    if (call->root == 0 || call->root == MPI_PROC_NULL || !comm_is_inter(call->comm))
        return false;
    const bool sends = call->root == MPI_ROOT;
    const int root = sends ? comm_rank(call->comm) : call->root;
    return root > 0 && block_bytes(call->recvcount, call->recvtype) > 0;
}

/* This receiver goes wrong first, and without waiting for the root. So it gives the warning. If it
 * is alone, it goes wrong only by unpacking a copy that it has not received. */
static bool is_mistaken_for_root(const struct collective_call *call)
{
    const int last = comm_size(call->comm) - 1;
    return call->root != MPI_ROOT && (last > 0 || !type_is_predefined(call->recvtype)) &&
           comm_rank(call->comm) == (call->root < last ? call->root : last);
}

static int scatter_copies(struct collective_call *call, const struct step *next)
{
    if (!meets_the_fault(call) ||
        !fix_engage_on(&ibcast_intercomm, call->comm, is_mistaken_for_root(call)))
        return pass_on(call, next);

    const size_t peers = (size_t)comm_peers(call->comm);
    mpi_count *const counts = calloc(2 * peers, sizeof *counts);
    if (!counts)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    for (size_t peer = 0; peer < peers; peer++)
        counts_set(counts, call->symbol->large, peer, call->recvcount);
    struct collective_call scatter = *call;
    scatter.sendcounts = counts_in(counts);
    scatter.sdispls = counts_in(counts + peers);
    scatter.sendtype = call->recvtype;
    if (call->root == MPI_ROOT) {
        scatter.sendbuf = call->recvbuf;
        scatter.recvbuf = NULL;
        scatter.recvcount = 0;
    }
    const int error = reissue(&scatter, &ibcast_intercomm, CALL_Scatterv, call->symbol->form,
                              call->symbol->large);
    free(counts);
    return error;
}

const struct fix ibcast_intercomm = {
    .id = "ibcast-intercomm",
    .summary = "MPI_Ibcast on an intercommunicator delivers wrong data unless the root is rank 0",
    .cause = "MPICH sends the data to rank 0 of the other group. That group then broadcasts from "
             "the rank that has the root's number, and not from rank 0.",
    .repair = "The root sends the data straight to each rank, with MPI_Iscatterv or "
              "MPI_Scatterv_init.",
    .calls = "MPI_Ibcast MPI_Bcast_init",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(3, 2, 0)}, RANGE_INTEL_MPI, RANGE_MVAPICH),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Bcast, NONBLOCKING | PERSISTENT, scatter_copies)),
};
