#include "patches/point_to_point/support/fragments.h"

extern const struct fix sendrecv_replace_split;

/* The library packs what it sends, so the message stays the same. */
static int watch(struct point_to_point_call *call, const struct step *next)
{
    if (call->source != MPI_PROC_NULL)
        fragments_receive_as_bytes(call->recvcount, &call->recvtype, &sendrecv_replace_split);
    return pass_on(call, next);
}

const struct fix sendrecv_replace_split = {
    .id = "sendrecv-replace-split",
    .summary = "A long MPI_Sendrecv_replace of structs or pairs fails, or delivers wrong data",
    .cause = "MPICH sends a packed copy, which its shared memory cuts into fragments at any byte. "
             "The receiver can unpack only whole elements.",
    .repair = "As in shm-split-element.",
    .calls = "MPI_Sendrecv_replace",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES_OF_SPLIT_ELEMENTS,
    .needs = NEEDS(NEED_MPICH_4),
    .before_stop = fragments_stop,
    .hooks = HOOKS(ON(Sendrecv_replace, watch)),
};
