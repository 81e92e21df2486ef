#include "calls/mpi.h"
#include "calls/opal.h"
#include "patches/datatype/support/unpack/engine.h"
#include "patches/datatype/support/unpack/handover.h"
#include "shim/catalogue/fix.h"

extern const struct fix unpack_long_element;

static int unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes)
{
    if (engine_must_take(convertor) && fix_engage(&unpack_long_element))
        return engine_unpack(convertor, iov, iov_count, bytes);
    return hand_over_unpack(convertor, iov, iov_count, bytes);
}

static int look_for_long_elements(struct type_commit_call *call, const struct step *next)
{
    const int error = pass_on(call, next);
    if (error != MPI_SUCCESS || mpi_layout.abi != ABI_OPEN_MPI)
        return error;
    const struct opal_datatype *type = (struct opal_datatype *)mpi_type_load(call->datatype, 0);
    const struct opal_datatype *element = (struct opal_datatype *)MPI_C_LONG_DOUBLE_COMPLEX;
    if (MPI_C_LONG_DOUBLE_COMPLEX != MPI_DATATYPE_NULL &&
        type->basic_types & element->basic_types) {
        engine_own_types = element->basic_types;
        fix_arm(&unpack_long_element);
    }
    return error;
}

const struct fix unpack_long_element = {
    .id = "unpack-long-element",
    .summary = "A receive of long double complex numbers with gaps crashes when a fragment ends "
               "inside one",
    .cause = "Open MPI completes such an element in an array of 16 bytes, and these have 32.",
    .repair = "mpimend's own code unpacks such messages. Others are watched only after the program "
              "has committed a datatype with such elements.",
    .limits = "Not mended: GPU memory, and data that must be converted between architectures.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
             "MPI_Alltoall* MPI_Neighbor_*",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(4, 0, 6), .fixed_in = VERSION(4, 1, 0)},
                      {LIBRARY_OPAL, .since = VERSION(4, 1, 1)}),
    .needs = NEEDS(NEED_RELEASE_BUILD),
    .prepare = engine_prepare,
    .order = ORDER_OBSERVE, /* the functions of the other two unpack fixes do this too */
    .hooks = HOOKS(ON(Type_commit, look_for_long_elements)),
    .late_hooks = HOOKS(INSTEAD_OF(opal_convertor_unpack, unpack),
                        INSTEAD_OF(opal_convertor_set_position_nocheck, hand_over_seek),
                        INSTEAD_OF(opal_convertor_raw, hand_over_raw)),
};
