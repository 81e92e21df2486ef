#include "patches/support/counts.h"
#include "shim/catalogue/fix.h"
#include "shim/mpi/communicator.h"

#include <stdlib.h>

extern const struct fix neighbor_alltoallw_degrees;

static void widen(union mpi_counts *counts, int length, mpi_count *room)
{
    for (int i = 0; i < length; i++)
        room[i] = counts->narrow[i];
    *counts = counts_in(room);
}

static int use_large_counts(struct collective_call *call, const struct step *next)
{
    if (call->symbol->large)
        return pass_on(call, next);
    const struct degrees degrees = comm_degrees(call->comm);
    if (degrees.in == degrees.out || (degrees.out && !call->sendcounts.narrow) ||
        (degrees.in && !call->recvcounts.narrow) || !fix_engage(&neighbor_alltoallw_degrees))
        return pass_on(call, next);

    mpi_count *const room = malloc(((size_t)degrees.out + (size_t)degrees.in) * sizeof *room);
    if (!room)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    widen(&call->sendcounts, degrees.out, room);
    widen(&call->recvcounts, degrees.in, room + degrees.out);
    const int error = reissue(call, &neighbor_alltoallw_degrees, CALL_Neighbor_alltoallw,
                              call->symbol->form, true);
    free(room);
    return error;
}

const struct fix neighbor_alltoallw_degrees = {
    .id = "neighbor-alltoallw-degrees",
    .summary = "MPI_Neighbor_alltoallw loses data where a rank's in-degree and out-degree differ",
    .cause = "MPICH's binding exchanges the two degrees when it converts the counts to 64 bits.",
    .repair = "Such a rank makes the call in its large-count form, which needs no conversion and "
              "sends the same messages.",
    .calls = "MPI_Neighbor_alltoallw",
    .upstream = "https://github.com/pmodels/mpich/pull/6250",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .needs = NEEDS(
        {.function = "PMPI_Neighbor_alltoallw_c", .otherwise = "this library has no large counts"}),
    .hooks = HOOKS(ON(Neighbor_alltoallw, use_large_counts)),
};
