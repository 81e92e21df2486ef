/* Between equal architectures, where a byte goes depends only on its offset in the message. So the
 * engine in support/unpack/ knows nothing of elements, and a seek is one store. */
#include "calls/opal.h"
#include "patches/datatype/support/unpack/engine.h"
#include "patches/datatype/support/unpack/handover.h"
#include "shim/catalogue/fix.h"

extern const struct fix unpack_partial;

static int unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes)
{
    if (engine_copy_plain(convertor, iov, *iov_count, bytes))
        return (convertor->flags & OPAL_COMPLETED) != 0;
    if (!engine_takes(convertor))
        return hand_over_unpack(convertor, iov, iov_count, bytes);
    if (convertor->position > 0) /* only what follows a cut can go astray */
        fix_engage(&unpack_partial);
    return engine_unpack(convertor, iov, iov_count, bytes);
}

static int seek(struct opal_convertor *convertor, size_t *position)
{
    if (!engine_takes(convertor))
        return hand_over_seek(convertor, position);
    engine_seek(convertor, *position);
    return 0;
}

const struct fix unpack_partial = {
    .id = "unpack-partial",
    .summary = "A receive into a datatype with gaps is corrupted when a fragment ends inside an "
               "element",
    .cause = "After it has completed such an element, Open MPI's convertor writes the rest of the "
             "message to wrong addresses. Release 4.0.1 does so when a fragment is smaller than "
             "an element.",
    .repair = "mpimend's own code unpacks the message. It is also faster.",
    .limits = "Not mended: GPU memory, and data that must be converted between architectures.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
             "MPI_Alltoall* MPI_Neighbor_* MPI_Put MPI_Get",
    .upstream = "https://github.com/open-mpi/ompi/issues/8466",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(4, 0, 1), .fixed_in = VERSION(4, 0, 6)},
                      {LIBRARY_OPAL, .since = VERSION(4, 1, 0), .fixed_in = VERSION(4, 1, 1)}),
    .needs = NEEDS(NEED_RELEASE_BUILD),
    .prepare = engine_prepare,
    .order = ORDER_REPLACE,
    .hooks = HOOKS(INSTEAD_OF(opal_convertor_unpack, unpack),
                   INSTEAD_OF(opal_convertor_set_position_nocheck, seek),
                   INSTEAD_OF(opal_convertor_raw, hand_over_raw)),
};
