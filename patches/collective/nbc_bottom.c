#include "patches/support/open_mpi_objects.h"
#include "patches/support/request_types.h"
#include "shim/catalogue/fix.h"
#include "shim/libraries/abi/open_mpi_type.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/collective.h"
#include "shim/mpi/communicator.h"

extern const struct fix nbc_bottom;

/* Any address will do that is neither MPI_BOTTOM nor MPI_IN_PLACE. */
enum { SHIFT = 4096 };

/* The datatypes of one buffer: an array in MPI_Ialltoallw, and otherwise a single one. */
struct side {
    const struct mpi_type_cell *types;
    size_t count;
};

static struct side side_of(const struct mpi_type_cell *array, const mpi_type *single, int blocks)
{
    return array ? (struct side){array, (size_t)blocks}
                 : (struct side){(const struct mpi_type_cell *)single, blocks > 0};
}

static bool is_valid(struct side side)
{
    for (size_t i = 0; i < side.count; i++)
        if (!open_mpi_is_committed(mpi_type_load(side.types, i)))
            return false;
    return side.count > 0;
}

/* Without this, two null pointers are a rank that has no data. */
static bool has_addresses(struct side side)
{
    for (size_t i = 0; i < side.count; i++)
        if (opal_type_of(mpi_type_load(side.types, i))->true_lb != 0)
            return true;
    return false;
}

__attribute__((noinline)) static int shift_the_send(struct collective_call *call,
                                                    const struct step *next)
{
    const struct significant blocks = significant_blocks(call);
    const struct side sent = side_of(call->sendtypes, &call->sendtype, blocks.sent);
    const struct side received = side_of(call->recvtypes, &call->recvtype, blocks.received);
    if (!is_valid(sent) || !is_valid(received) ||
        !(has_addresses(sent) || has_addresses(received)) || !fix_engage(&nbc_bottom))
        return pass_on(call, next);

    struct request_types *const types = request_types_make(sent.count);
    if (!types)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    int error = MPI_SUCCESS;
    for (size_t i = 0; i < sent.count && error == MPI_SUCCESS; i++) {
        mpi_type shifted;
        error = buffer_shift_type(mpi_type_load(sent.types, i), SHIFT, &shifted);
        if (error == MPI_SUCCESS) {
            request_types_set(types, i, shifted);
            mpi_Type_free(&shifted);
        }
    }
    struct collective_call moved = *call;
    moved.sendbuf = displaced(MPI_BOTTOM, SHIFT);
    if (call->sendtypes)
        moved.sendtypes = (const struct mpi_type_cell *)types->cells;
    else
        moved.sendtype = types->cells[0];
    return request_types_give(types, call, error == MPI_SUCCESS ? pass_on(&moved, next) : error);
}

static int watch(struct collective_call *call, const struct step *next)
{
    return LIKELY(call->sendbuf || call->recvbuf) ? pass_on(call, next)
                                                  : shift_the_send(call, next);
}

#define ON_REQUESTS(name) ON_FORMS(name, NONBLOCKING | PERSISTENT, watch)

const struct fix nbc_bottom = {
    .id = "nbc-bottom",
    .summary = "A non-blocking collective delivers wrong data if both buffers are MPI_BOTTOM",
    .cause = "Open MPI's coll/libnbc component takes two equal buffers for MPI_IN_PLACE.",
    .repair = "The call gets another send address, and datatypes that are shifted back by the same "
              "amount.",
    .calls = "MPI_Igather* MPI_Iscatter* MPI_Iallgather* MPI_Ialltoall* MPIX_Gather*_init "
             "MPIX_Scatter*_init MPIX_Allgather*_init MPIX_Alltoall*_init",
    .upstream = "https://github.com/open-mpi/ompi/issues/9650",
    .harm = HARM_WRONG_RESULT,
    .scope = SCOPE_RANK,
    .affects = RANGES({LIBRARY_OPEN_MPI, .fixed_in = VERSION(4, 1, 3)}),
    .needs = NEEDS(NEED_OPEN_MPI_OBJECTS),
    .after_start = op_layout_check,
    .hooks = HOOKS(ON_REQUESTS(Gather), ON_REQUESTS(Gatherv), ON_REQUESTS(Scatter),
                   ON_REQUESTS(Scatterv), ON_REQUESTS(Allgather), ON_REQUESTS(Allgatherv),
                   ON_REQUESTS(Alltoall), ON_REQUESTS(Alltoallv), ON_REQUESTS(Alltoallw)),
};
