#include "patches/support/counts.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix alltoallw_one_rank;

static bool is_alone(const struct collective_call *call)
{
    return comm_size(call->comm) == 1 && !comm_is_inter(call->comm) &&
           call->sendbuf != MPI_IN_PLACE && call->recvbuf != MPI_IN_PLACE && call->sdispls.wide &&
           call->rdispls.wide;
}

static int move_the_buffers(struct collective_call *call, const struct step *next)
{
    static const mpi_count zero;
    if (!is_alone(call))
        return pass_on(call, next);
    const mpi_count from = mpi_counts_at(call->sdispls, call->symbol->large, 0);
    const mpi_count to = mpi_counts_at(call->rdispls, call->symbol->large, 0);
    if ((from || to) && fix_engage(&alltoallw_one_rank)) {
        call->sendbuf = displaced(call->sendbuf, from);
        call->recvbuf = displaced(call->recvbuf, to);
        call->sdispls = call->rdispls = counts_in(&zero);
    }
    return pass_on(call, next);
}

const struct fix alltoallw_one_rank = {
    .id = "alltoallw-one-rank",
    .summary = "MPI_Alltoallw on a communicator of one rank reads and writes at the wrong places",
    .cause = "The displacements of MPI_Alltoallw are in bytes. Open MPI's coll/self component "
             "multiplies them by the extents of the datatypes.",
    .repair = "The displacements are added to the addresses of the buffers instead.",
    .calls = "MPI_Alltoallw",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(2, 0, 0)}),
    .hooks = HOOKS(ON_CALLS(Alltoallw, BLOCKING, WITH_OTHER_COMM, move_the_buffers)),
};
