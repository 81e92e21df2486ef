/* When a fragment overtakes another, the receiver moves its convertor forwards. At the end of a
 * loop's body, opal_convertor_generic_simple_position goes back to the loop's own marker, and so
 * pushes the loop again with its full count. Nor does it step over an element that was split.
 *
 * The engine takes a message over at such a move. Until a process makes one, the library's unpack
 * is left as it is. Where unpack-partial is active too, its replacements prevail and do the same.
 */
#include "calls/opal.h"
#include "patches/unpack/engine.h"
#include "patches/unpack/handover.h"
#include "shim/fix.h"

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
    if (engine_has_moved(convertor) && engine_takes(convertor))
        return engine_unpack(convertor, iov, iov_count, bytes);
    return hand_over_unpack(convertor, iov, iov_count, bytes);
}

const struct fix unpack_out_of_order = {
    .id = "unpack-out-of-order",
    .summary = "a receive into a nested datatype is corrupted, crashes or hangs when fragments "
               "overtake each other",
    .details = "Fragments do so when a message is spread over several network interfaces or TCP "
               "links, and the convertor then loses its place in a type such as a 3-D subarray. "
               "From that fragment on, our own code places the message. Device memory, and data "
               "that needs converting, stay with the library and keep the fault.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Bcast MPI_Gather* MPI_Scatter* MPI_Allgather* "
             "MPI_Alltoall* MPI_Neighbor_*",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPAL, .since = VERSION(4, 0, 2)}),
    .prepare = engine_prepare,
    .hooks = HOOKS(REPLACE(opal_convertor_set_position_nocheck, seek)),
    .late_hooks =
        HOOKS(REPLACE(opal_convertor_unpack, unpack), REPLACE(opal_convertor_raw, hand_over_raw)),
};
