#include "patches/point_to_point/support/sendrecv.h"
#include "shim/mpi/typemap.h"

extern const struct fix isendrecv_replace_packed;

static bool packs_to_itself(mpi_type type)
{
    struct typemap *map = typemap_read(type);
    const bool same = map && typemap_is_contiguous(map) && map->first == 0;
    typemap_free(map);
    return same;
}

static int send_packed(struct point_to_point_call *call, const struct step *next)
{
    if (!sendrecv_is_exchange(call) || packs_to_itself(call->recvtype) ||
        !fix_engage(&isendrecv_replace_packed))
        return pass_on(call, next);
    return sendrecv_packed(call, &isendrecv_replace_packed);
}

const struct fix isendrecv_replace_packed = {
    .id = "isendrecv-replace-packed",
    .summary = "MPI_Isendrecv_replace sends wrong data for a type with gaps",
    .cause = "MPICH packs the data, and then sends the packed copy as if it still had the "
             "datatype's layout.",
    .repair = "The call becomes an MPI_Isendrecv that sends a packed copy as MPI_PACKED.",
    .calls = "MPI_Isendrecv_replace",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_MPICH, .since = VERSION(4, 0, 0)},
                      {LIBRARY_INTEL_MPI, .since = VERSION(2021, 16, 0)}, RANGE_MVAPICH),
    .needs = NEEDS(NEED_MPICH_4),
    .order = ORDER_REPLACE,
    .hooks = HOOKS(ON_FORMS(Sendrecv_replace, NONBLOCKING, send_packed)),
};
