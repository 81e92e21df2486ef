#include "patches/point_to_point/support/fragments.h"
#include "shim/catalogue/fix.h"

extern const struct fix shm_split_element;

static int watch_buffered(struct point_to_point_call *call, const struct step *next)
{
    if (call->dest != MPI_PROC_NULL && fragments_may_split(call->sendcount, call->sendtype))
        fix_engage(&shm_split_element);
    return pass_on(call, next);
}

static int watch_replace(struct point_to_point_call *call, const struct step *next)
{
    if (call->source != MPI_PROC_NULL && fragments_may_split(call->recvcount, call->recvtype))
        fix_engage(&shm_split_element);
    return pass_on(call, next);
}

const struct fix shm_split_element = {
    .id = "shm-split-element",
    .summary = "A long message that was sent packed or buffered fails with an invalid datatype if "
               "it is received as structs or pairs",
    .cause = "MPICH's shared memory cuts a contiguous message into fragments at any byte, and the "
             "receiver can unpack only whole elements. MPICH 5 and MVAPICH avoid this where they "
             "can read the sender's memory, which they never do on an intercommunicator.",
    .repair = "None. The receiver cannot know how a message was sent, so every long receive of "
              "such a type would need a copy. Receive it as MPI_PACKED, or send it with MPI_Send "
              "and the datatype.",
    .limits = "The warning also comes where the call is right, as between two nodes. It does not "
              "come for a message that the program packed itself.",
    .calls = "MPI_Bsend MPI_Isendrecv_replace",
    .harm = HARM_ERROR,
    .scope = SCOPE_UNMENDED,
    .affects = RANGES_OF_SPLIT_ELEMENTS,
    .order = ORDER_OBSERVE,
    .hooks =
        HOOKS(ON(Bsend, watch_buffered), ON_FORMS(Sendrecv_replace, NONBLOCKING, watch_replace)),
};
