#include "patches/point_to_point/support/fragments.h"
#include "shim/mpi/collective.h"
#include "shim/mpi/communicator.h"
#include "shim/support/scratch.h"

#include <sys/param.h>

extern const struct fix shm_split_element;

static int watch_receive(struct point_to_point_call *call, const struct step *next)
{
    if (call->source != MPI_PROC_NULL && !mpi_is_built_in(call->recvtype))
        fragments_receive_as_bytes(call->recvcount, &call->recvtype, &shm_split_element);
    return pass_on(call, next);
}

static int watch_matched(struct matched_call *call, const struct step *next)
{
    if (!mpi_is_built_in(call->recvtype))
        fragments_receive_as_bytes(call->recvcount, &call->recvtype, &shm_split_element);
    return pass_on(call, next);
}

/* Only where the library does not send from the receive buffer as it is: it would cut those bytes
 * anywhere too, and a bare peer could not take them. */
static int watch_collective(struct collective_call *call, const struct step *next)
{
    mpi_count count;
    if (!mpi_is_built_in(call->recvtype) &&
        (call->symbol->function != CALL_Allgather || comm_is_inter(call->comm)) &&
        !__builtin_mul_overflow(call->recvcount, significant_blocks(call).received, &count) &&
        count > 0)
        fragments_receive_as_bytes(count, &call->recvtype, &shm_split_element);
    return pass_on(call, next);
}

static mpi_count block_count(const struct collective_call *call, int peer)
{
    return call->symbol->function == CALL_Alltoall ? call->recvcount
           : call->recvcounts.wide
               ? mpi_counts_at(call->recvcounts, call->symbol->large, (size_t)peer)
               : 0;
}

/* In place, the library packs each block that it sends. */
static int watch_exchange(struct collective_call *call, const struct step *next)
{
    const int ranks = call->sendbuf == MPI_IN_PLACE && !mpi_is_built_in(call->recvtype)
                          ? comm_size(call->comm)
                          : 0;
    mpi_count longest = 0;
    for (int peer = 0; peer < ranks; peer++)
        longest = MAX(longest, block_count(call, peer));
    if (longest > 0)
        fragments_receive_as_bytes(longest, &call->recvtype, &shm_split_element);
    return pass_on(call, next);
}

/* MPICH has done with the array when the call returns, in every form. */
static int watch_typed_exchange(struct collective_call *call, const struct step *next)
{
    const int ranks = call->sendbuf == MPI_IN_PLACE && call->recvtypes ? comm_size(call->comm) : 0;
    struct mpi_type_cell *const types =
        ranks > 1 ? scratch_take((size_t)ranks * sizeof(mpi_type)) : NULL;
    if (!types)
        return pass_on(call, next);
    for (int peer = 0; peer < ranks; peer++) {
        mpi_type type = mpi_type_load(call->recvtypes, (size_t)peer);
        if (!mpi_is_built_in(type))
            fragments_receive_as_bytes(block_count(call, peer), &type, &shm_split_element);
        mpi_type_store(types, (size_t)peer, type);
    }
    call->recvtypes = types;
    const int error = pass_on(call, next);
    scratch_give_back(types);
    return error;
}

static int watch_result(struct accumulate_call *call, const struct step *next)
{
    if (call->target != MPI_PROC_NULL && !mpi_is_built_in(call->result_type))
        fragments_receive_as_bytes(call->result_count, &call->result_type, &shm_split_element);
    return pass_on(call, next);
}

const struct fix shm_split_element = {
    .id = "shm-split-element",
    .summary = "A long message of structs or pairs arrives wrong, or fails with an invalid "
               "datatype, if it was packed on its way",
    .cause = "MPICH's shared memory cuts a contiguous message into fragments at any byte, and the "
             "receiver can unpack only whole elements. The library packs buffered sends, the "
             "blocks that a rank forwards in a gather or a scatter, an all-to-all in place, and "
             "the result of an accumulate.",
    .repair = "From 8 kB on, such data is received with a datatype that names the same places as "
              "bytes. Nothing is copied.",
    .limits =
        "That datatype lists each block of one item, or of one element of a vector. Not mended: a "
        "contiguous struct that is received as one with gaps in another collective or by MPI_Put, "
        "and predefined pairs in a program that is built for the MPI-5 standard ABI.",
    .calls = "MPI_Recv MPI_Mrecv MPI_Sendrecv MPI_Gather MPI_Scatter MPI_Allgather MPI_Alltoall* "
             "MPI_Get_accumulate MPI_Rget_accumulate",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES_OF_SPLIT_ELEMENTS,
    .needs = NEEDS(NEED_MPICH),
    .before_stop = fragments_stop,
    .hooks = HOOKS(ON_CALLS(Recv, ANY_FORM, WITH_DERIVED_TYPE, watch_receive),
                   ON_CALLS(Sendrecv, ANY_FORM, WITH_DERIVED_TYPE, watch_receive),
                   ON_CALLS(Mrecv, ANY_FORM, WITH_DERIVED_TYPE, watch_matched),
                   ON_CALLS(Gather, ANY_FORM, WITH_DERIVED_TYPE, watch_collective),
                   ON_CALLS(Scatter, ANY_FORM, WITH_DERIVED_TYPE, watch_collective),
                   ON_CALLS(Allgather, ANY_FORM, WITH_DERIVED_TYPE, watch_collective),
                   ON_CALLS(Alltoall, ANY_FORM, WITH_IN_PLACE, watch_exchange),
                   ON_CALLS(Alltoallv, ANY_FORM, WITH_IN_PLACE, watch_exchange),
                   ON_CALLS(Alltoallw, ANY_FORM, WITH_IN_PLACE, watch_typed_exchange),
                   ON(Get_accumulate, watch_result), ON(Rget_accumulate, watch_result)),
};
