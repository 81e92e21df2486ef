#include "patches/collective/support/han.h"
#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"

extern const struct fix gather_columns;

static bool has_old_scatter, has_han;

/* Whether two items of an array of this type, or two elements of an item, can lie in one place. */
static bool can_overlap(mpi_type type)
{
    if (!open_mpi_is_derived(type))
        return false;
    const struct opal_datatype *facts = opal_type_of(type);
    const ptrdiff_t reach = facts->true_ub - facts->true_lb;
    return facts->size > 0 && (reach > facts->ub - facts->lb || (ptrdiff_t)facts->size > reach);
}

/* Whether this rank has a block of its own, and may have to hold others' blocks beside it. A root
 * holds them in the layout of its whole buffer, which is sound. */
static bool may_relay(const struct collective_call *call)
{
    const unsigned function = call->symbol->function;
    const bool has_root = function != CALL_Allgather && function != CALL_Allgatherv;
    if (comm_is_inter(call->comm))
        return comm_size(call->comm) > 1 && (!has_root || call->root >= 0);
    const bool has_tree =
        function == CALL_Gather || function == CALL_Allgather ||
        (function == CALL_Scatter && (has_old_scatter || (has_han && han_may_serve(call->comm))));
    return has_tree && comm_size(call->comm) > 2 &&
           (!has_root || call->root != comm_rank(call->comm));
}

/* The packed items keep their count and size, by which the library cuts its messages. */
static int as_packed_items(struct collective_call *call, const struct step *next, bool sends,
                           mpi_count count, mpi_type type)
{
    void *const packed = scratch_take((size_t)block_bytes(count, type));
    if (!packed)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    mpi_type item;
    int error = sends ? buffer_pack(packed, call->sendbuf, count, type, call->comm) : MPI_SUCCESS;
    if (error == MPI_SUCCESS)
        error = mpi_Type_contiguous((int)opal_type_of(type)->size, MPI_BYTE, &item);
    if (error == MPI_SUCCESS) {
        struct collective_call plain = *call;
        mpi_Type_commit(&item);
        if (sends)
            plain.sendbuf = packed, plain.sendtype = item;
        else
            plain.recvbuf = packed, plain.recvtype = item;
        error = pass_on(&plain, next);
        mpi_Type_free(&item);
    }
    if (error == MPI_SUCCESS && !sends)
        error = buffer_unpack(call->recvbuf, packed, count, type, call->comm);
    scratch_give_back(packed);
    return error;
}

static int watch(struct collective_call *call, const struct step *next)
{
    const unsigned function = call->symbol->function;
    const bool sends = function != CALL_Scatter && function != CALL_Scatterv;
    const mpi_count count = sends ? call->sendcount : call->recvcount;
    mpi_type type = sends ? call->sendtype : call->recvtype;
    if (count <= 0 || mpi_is_built_in(type) ||
        (sends ? call->sendbuf : call->recvbuf) == MPI_IN_PLACE || !may_relay(call) ||
        !can_overlap(type))
        return pass_on(call, next);
    if (!fits_int((mpi_count)opal_type_of(type)->size)) {
        fix_give_up(&gather_columns, "one item has 2 GiB or more");
        return pass_on(call, next);
    }
    return fix_engage(&gather_columns) ? as_packed_items(call, next, sends, count, type)
                                       : pass_on(call, next);
}

/* The binomial scatter relays plain bytes in 4.0.6 and 4.0.7, and from 4.1.1 on. */
static const char *look_at_scatters(void)
{
    const unsigned version = library_of(API_MPI)->version;
    has_old_scatter =
        version < VERSION(4, 0, 6) || (version >= VERSION(4, 1, 0) && version < VERSION(4, 1, 1));
    has_han = han_is_enabled();
    return op_layout_check();
}

const struct fix gather_columns = {
    .id = "gather-columns",
    .summary = "A gather or scatter gives wrong data if a rank's own block is columns of a matrix",
    .cause = "A rank of Open MPI that passes on others' blocks stores them as a longer array of "
             "its own datatype. If that is resized to less than its span, they overwrite each "
             "other. With small blocks, MPI_Gather does this by default from 4 ranks on, and "
             "from 11 before 4.1. All six calls do it on an intercommunicator.",
    .repair = "Such a rank sends or receives a packed copy of its block. The messages stay the "
              "same.",
    .limits = "The rank needs memory for that copy. A datatype of 2 GiB or more only warns.",
    .calls = "MPI_Gather MPI_Gatherv MPI_Scatter MPI_Scatterv MPI_Allgather MPI_Allgatherv",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({.library = LIBRARY_OPEN_MPI}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = look_at_scatters,
    .hooks = HOOKS(ON_CALLS(Gather, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Scatter, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Allgather, BLOCKING, WITH_DERIVED_TYPE, watch),
                   ON_CALLS(Gatherv, BLOCKING, WITH_CREATED_COMM, watch),
                   ON_CALLS(Scatterv, BLOCKING, WITH_CREATED_COMM, watch),
                   ON_CALLS(Allgatherv, BLOCKING, WITH_CREATED_COMM, watch)),
};
