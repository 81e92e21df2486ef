#include "patches/point_to_point/support/sendrecv.h"
#include "shim/mpi/type_contents.h"

extern const struct fix isendrecv_derived_type;

static int send_packed(struct point_to_point_call *call, const struct step *next)
{
    if (!sendrecv_is_exchange(call) || type_is_predefined(sendrecv_outgoing(call).type) ||
        !fix_engage(&isendrecv_derived_type))
        return pass_on(call, next);
    return sendrecv_packed(call, &isendrecv_derived_type);
}

const struct fix isendrecv_derived_type = {
    .id = "isendrecv-derived-type",
    .summary = "MPI_Isendrecv frees the derived type that it sends",
    .cause = "MPICH's schedule releases the send type once too often, so the type is freed while "
             "the program still has it.",
    .repair = "A packed copy of the data is sent instead.",
    .calls = "MPI_Isendrecv MPI_Isendrecv_replace",
    .upstream = "https://github.com/pmodels/mpich/pull/7106",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0), .fixed_in = VERSION(4, 2, 3)}),
    .needs = NEEDS(NEED_MPICH_4),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Sendrecv, NONBLOCKING, send_packed),
                   ON_FORMS(Sendrecv_replace, NONBLOCKING, send_packed)),
};
