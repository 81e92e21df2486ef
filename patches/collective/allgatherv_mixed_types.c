#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/outsiders.h"

extern const struct fix allgatherv_mixed_types;

static int make_bytes(mpi_count size, mpi_type *type)
{
    enum { GIB = 1 << 30 };
    if (fits_int(size))
        return mpi_Type_contiguous((int)size, MPI_BYTE, type);
    mpi_type parts[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    int error = mpi_Type_contiguous(GIB, MPI_BYTE, &parts[0]);
    if (error != MPI_SUCCESS)
        return error;
    error = mpi_Type_create_struct(2, (int[]){(int)(size / GIB), (int)(size % GIB)},
                                   (mpi_aint[]){0, size / GIB * GIB}, (struct mpi_type_cell *)parts,
                                   type);
    mpi_Type_free(&parts[0]);
    return error;
}

/* Send the same bytes as `count` items that have the size of the receive type. */
static int send_as(struct collective_call *call, const struct step *next, mpi_count count)
{
    const mpi_count bytes = block_bytes(call->sendcount, call->sendtype);
    void *packed = NULL;
    int error = MPI_SUCCESS;
    if (open_mpi_is_contiguous(call->sendcount, call->sendtype)) {
        call->sendbuf = displaced(call->sendbuf, opal_type_of(call->sendtype)->true_lb);
    } else {
        packed = scratch_take((size_t)bytes);
        error =
            packed ? buffer_pack(packed, call->sendbuf, call->sendcount, call->sendtype, call->comm)
                   : comm_raise(call->comm, MPI_ERR_NO_MEM);
        call->sendbuf = packed;
    }
    mpi_type item;
    if (error == MPI_SUCCESS)
        error = make_bytes((mpi_count)opal_type_of(call->recvtype)->size, &item);
    if (error == MPI_SUCCESS) {
        mpi_Type_commit(&item);
        call->sendcount = count;
        call->sendtype = item;
        error = pass_on(call, next);
        mpi_Type_free(&item);
    }
    scratch_give_back(packed);
    return error;
}

/* The algorithms for two ranks all exchange the same messages. */
__attribute__((noinline)) static int with_two_types(struct collective_call *call,
                                                    const struct step *next)
{
    if (op_layout_check() || !open_mpi_is_committed(call->sendtype) ||
        !open_mpi_is_committed(call->recvtype) || !call->recvcounts.narrow || call->sendcount < 0)
        return pass_on(call, next);
    const mpi_count size = (mpi_count)opal_type_of(call->recvtype)->size;
    if (size == (mpi_count)opal_type_of(call->sendtype)->size || comm_size(call->comm) <= 2 ||
        comm_is_inter(call->comm))
        return pass_on(call, next);

    const int rank = comm_rank(call->comm);
    const mpi_count count = call->recvcounts.narrow[rank];
    if (count * size != block_bytes(call->sendcount, call->sendtype) ||
        !fix_engage_on(&allgatherv_mixed_types, call->comm, rank < 2))
        return pass_on(call, next);
    if (count > 0)
        return send_as(call, next, count);
    call->sendtype = call->recvtype;
    call->sendcount = 0;
    return pass_on(call, next);
}

static int watch(struct collective_call *call, const struct step *next)
{
    return LIKELY(call->sendtype == call->recvtype || call->sendbuf == MPI_IN_PLACE)
               ? pass_on(call, next)
               : with_two_types(call, next);
}

const struct fix allgatherv_mixed_types = {
    .id = "allgatherv-mixed-types",
    .summary = "MPI_Allgatherv hangs or fails if the ranks use datatypes of different sizes",
    .cause = "Open MPI's coll/tuned component multiplies the receive counts by the size of the "
             "send type. So the ranks can calculate different totals, and choose different "
             "algorithms.",
    .repair = "A rank sends the same bytes with a datatype that has the size of its receive type.",
    .limits = "A rank cannot see the others' datatypes. So the warning also comes if all ranks "
              "use the same two datatypes, which is harmless.",
    .calls = "MPI_Allgatherv",
    .harm = HARM_HANG,
    .scope = SCOPE_JOB,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_CALLS(Allgatherv, BLOCKING, WITH_UNEVEN_SIDES, watch)),
};
