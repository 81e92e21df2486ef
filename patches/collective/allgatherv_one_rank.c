#include "patches/support/counts.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

extern const struct fix allgatherv_one_rank;

static bool meets_the_fault(const struct collective_call *call)
{
    return call->sendbuf != MPI_IN_PLACE && comm_size(call->comm) == 1 &&
           !comm_is_inter(call->comm) && call->rdispls.wide && call->recvbuf != MPI_IN_PLACE &&
           call->recvtype != MPI_DATATYPE_NULL && call->sendcount > 0 &&
           mpi_counts_at(call->rdispls, call->symbol->large, 0) != 0;
}

static int move_the_buffer(struct collective_call *call, const struct step *next)
{
    static const mpi_count zero;
    if (meets_the_fault(call) && fix_engage(&allgatherv_one_rank)) {
        const mpi_count displacement = mpi_counts_at(call->rdispls, call->symbol->large, 0);
        call->recvbuf = displaced(call->recvbuf, displacement * extent_of(call->recvtype));
        call->rdispls = counts_in(&zero);
    }
    return pass_on(call, next);
}

const struct fix allgatherv_one_rank = {
    .id = "allgatherv-one-rank",
    .summary = "MPI_Allgatherv on a communicator of one rank ignores the displacement",
    .cause = "For a communicator of one rank, MPICH always copies to the start of the receive "
             "buffer.",
    .repair = "The displacement is added to the address of the buffer instead.",
    .calls = "MPI_Allgatherv",
    .upstream = "https://github.com/pmodels/mpich/pull/6374",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .sight = SIGHT_FAULT,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 1, 0)}),
    .hooks = HOOKS(ON_CALLS(Allgatherv, BLOCKING | NONBLOCKING, WITH_OTHER_COMM, move_the_buffer)),
};
