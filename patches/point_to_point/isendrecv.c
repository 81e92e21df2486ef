#include "calls/mpi.h"
#include "shim/catalogue/fix.h"

extern const struct fix isendrecv;

static int just_receive(struct point_to_point_call *call, const struct step *next)
{
    if (LIKELY(call->source != MPI_PROC_NULL || call->dest != MPI_PROC_NULL) ||
        !fix_engage(&isendrecv))
        return pass_on(call, next);
    return reissue(call, &isendrecv, CALL_Recv, NONBLOCKING, call->symbol->large);
}

const struct fix isendrecv = {
    .id = "isendrecv",
    .summary = "MPI_Isendrecv crashes when both peers are MPI_PROC_NULL",
    .cause = "If the source is MPI_PROC_NULL, MPICH sends without checking the destination.",
    .repair = "The call becomes a receive from MPI_PROC_NULL.",
    .calls = "MPI_Isendrecv MPI_Isendrecv_replace",
    .upstream = "https://github.com/pmodels/mpich/pull/6005",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 0, 3)}),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Sendrecv, NONBLOCKING, just_receive),
                   ON_FORMS(Sendrecv_replace, NONBLOCKING, just_receive)),
};
