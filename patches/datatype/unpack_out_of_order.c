/* At the end of a loop's body, opal_convertor_generic_simple_position pushes the loop again with
 * its full count. Nor does it step over an element that was split. Where unpack-partial is active
 * too, its functions do the same and are used instead. */
#include "calls/opal.h"
#include "patches/datatype/support/unpack/engine.h"
#include "patches/datatype/support/unpack/handover.h"
#include "shim/catalogue/fix.h"

extern const struct fix unpack_out_of_order;

static int seek(struct opal_convertor *convertor, size_t *position)
{
    if (*position == 0 || !engine_takes(convertor) || !fix_engage(&unpack_out_of_order))
        return hand_over_seek(convertor, position);
    fix_arm(&unpack_out_of_order);
    engine_seek(convertor, *position);
    return 0;
}

static int unpack(struct opal_convertor *convertor, struct iovec *iov, uint32_t *iov_count,
                  size_t *bytes)
{
    if ((engine_has_moved(convertor) && engine_takes(convertor)) || engine_must_take(convertor))
        return engine_unpack(convertor, iov, iov_count, bytes);
    return hand_over_unpack(convertor, iov, iov_count, bytes);
}

const struct fix unpack_out_of_order = {
    .id = "unpack-out-of-order",
    .summary = "A receive into a nested datatype is corrupted, crashes or hangs when fragments "
               "arrive out of order",
    .cause = "Fragments overtake each other when a message uses several network interfaces or TCP "
             "links. Open MPI's convertor then moves forwards, and loses its place in a type such "
             "as a 3-D subarray.",
    .repair = "From that fragment on, mpimend's own code unpacks the message.",
    .limits = "Not mended: GPU memory, and data that must be converted between architectures.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
             "MPI_Alltoall* MPI_Neighbor_*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(4, 0, 2)}),
    .needs = NEEDS(NEED_RELEASE_BUILD),
    .prepare = engine_prepare,
    .hooks = HOOKS(INSTEAD_OF(opal_convertor_set_position_nocheck, seek)),
    .late_hooks = HOOKS(INSTEAD_OF(opal_convertor_unpack, unpack),
                        INSTEAD_OF(opal_convertor_raw, hand_over_raw)),
};
