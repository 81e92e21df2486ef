#include "patches/reduce/support/shifted.h"

#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/mpi/buffer.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

/* The record of the shifted datatype, which keeps `type` alive as its ingredient. */
struct original {
    struct record record;
    mpi_type type;
    mpi_op op;
    mpi_aint shift;
    bool holds_op;
};

static void drop_original(struct record *record)
{
    struct original *const original = (struct original *)record;
    if (original->holds_op)
        mpi_Op_free(&original->op);
}

static const struct record_type originals = {KIND_DATATYPE, sizeof(struct original),
                                             .free = drop_original};

/* The program's function gets its own datatype, and addresses that suit it. */
static void apply_original(void *in, void *inout, const int *count,
                           const struct mpi_type_cell *shifted)
{
    const struct original *original =
        (struct original *)record_find(&originals, mpi_type_load(shifted, 0));
    if (original)
        mpi_Reduce_local(displaced(in, -original->shift), displaced(inout, -original->shift),
                         *count, original->type, original->op);
}

static int make_shifted_type(struct original original, mpi_type *shifted)
{
    const int error = buffer_shift_type(original.type, original.shift, shifted);
    if (error != MPI_SUCCESS)
        return error;
    if (!record_add(&originals, *shifted, &original.record)) {
        mpi_Type_free(shifted);
        return MPI_ERR_NO_MEM;
    }
    if (original.holds_op)
        open_mpi_retain(original.op);
    return MPI_SUCCESS;
}

/* Not in a session, since Open MPI's MPI_Reduce_local needs MPI_COMM_SELF. */
mpi_aint shift_of(const struct reduce_call *call)
{
    mpi_count first = 0, length;
    if (call->datatype && call->datatype != MPI_DATATYPE_NULL)
        mpi_Type_get_true_extent_x(call->datatype, &first, &length);
    struct buffer_span span;
    const bool shifts = first != 0 && fits_int(call->count) &&
                        buffer_span(call->count, call->datatype, &span) &&
                        !comm_is_inter(call->comm) && world_exists();
    return shifts ? span.first : 0;
}

int shifted_reduce(const struct reduce_call *call, const struct step *next, mpi_aint shift,
                   reduce_hook *go_on)
{
    struct reduce_call shifted = *call;
    if (call->sendbuf != MPI_IN_PLACE)
        shifted.sendbuf = displaced(call->sendbuf, shift);
    if (call->symbol->function == CALL_Reduce && !comm_is_root(call->comm, call->root))
        shifted.recvbuf = NULL;
    else if (call->recvbuf != MPI_IN_PLACE)
        shifted.recvbuf = displaced(call->recvbuf, shift);

    const struct original original = {.type = call->datatype,
                                      .op = call->op,
                                      .shift = shift,
                                      .holds_op = call->symbol->form != BLOCKING};
    int commutes = 0;
    mpi_Op_commutative(call->op, &commutes);
    int error = mpi_Op_create((any_fn)apply_original, commutes, &shifted.op);
    if (error != MPI_SUCCESS)
        return comm_raise(call->comm, error);
    error = make_shifted_type(original, &shifted.datatype);
    if (error == MPI_SUCCESS) {
        error = go_on(&shifted, next);
        mpi_Type_free(&shifted.datatype);
    } else {
        comm_raise(call->comm, error);
    }
    mpi_Op_free(&shifted.op);
    return error;
}
