#include "patches/collective/shifted.h"

#include "shim/abi/open_mpi_op.h"
#include "shim/attribute.h"
#include "shim/buffer.h"
#include "shim/communicator.h"
#include "shim/narrow.h"

#include <pthread.h>
#include <stdlib.h>

/* An attribute of the shifted datatype, which keeps `type` alive as its ingredient. */
struct original {
    mpi_type type;
    mpi_op op;
    mpi_aint shift;
    bool holds_op;
};

static int key;

static void *moved(const void *buffer, mpi_aint by)
{
    return (void *)((uintptr_t)buffer + (uintptr_t)by);
}

/* The program's function gets its own datatype, and addresses that suit it. */
static void apply_original(void *in, void *inout, const int *count,
                           const struct mpi_type_cell *shifted)
{
    const struct original *original = NULL;
    int found = 0;
    mpi_Type_get_attr(mpi_type_load(shifted, 0), key, (void *)&original, &found);
    if (found)
        mpi_Reduce_local(moved(in, -original->shift), moved(inout, -original->shift), *count,
                         original->type, original->op);
}

static int drop_original(mpi_type shifted, int keyval, struct original *original, void *state)
{
    (void)shifted, (void)keyval, (void)state;
    if (original->holds_op)
        mpi_Op_free(&original->op);
    free(original);
    return MPI_SUCCESS;
}

static int attach_original(mpi_type shifted, struct original facts)
{
    struct original *const original = malloc(sizeof *original);
    if (!original)
        return MPI_ERR_NO_MEM;
    *original = facts;
    const int error = mpi_Type_set_attr(shifted, key, original);
    if (error != MPI_SUCCESS)
        free(original);
    else if (facts.holds_op)
        op_retain(facts.op);
    return error;
}

static int make_shifted_type(struct original original, mpi_type *shifted)
{
    int error = buffer_shift_type(original.type, original.shift, shifted);
    if (error != MPI_SUCCESS)
        return error;
    error = attach_original(*shifted, original);
    if (error != MPI_SUCCESS)
        mpi_Type_free(shifted);
    return error;
}

/* Not in a session: a keyval dies with the last one, and Open MPI's MPI_Reduce_local needs
 * MPI_COMM_SELF. */
static bool has_key(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool made;
    if (!world_exists())
        return false;
    pthread_mutex_lock(&lock);
    if (!made)
        made = mpi_Type_create_keyval((any_fn)attribute_stays, (any_fn)drop_original, &key, NULL) ==
               MPI_SUCCESS;
    const bool has = made;
    pthread_mutex_unlock(&lock);
    return has;
}

mpi_aint shift_of(const struct reduce_call *call)
{
    mpi_count first = 0, length;
    if (call->datatype && call->datatype != MPI_DATATYPE_NULL)
        mpi_Type_get_true_extent_x(call->datatype, &first, &length);
    struct buffer_span span;
    const bool shifts = first != 0 && narrow_fits(call->count) &&
                        buffer_span(call->count, call->datatype, &span) &&
                        !comm_is_inter(call->comm) && has_key();
    return shifts ? span.first : 0;
}

int shifted_reduce(const struct reduce_call *call, const struct step *next, mpi_aint shift,
                   reduce_hook *go_on)
{
    struct reduce_call shifted = *call;
    if (call->sendbuf != MPI_IN_PLACE)
        shifted.sendbuf = moved(call->sendbuf, shift);
    if (call->symbol->function == CALL_Reduce && !comm_is_root(call->comm, call->root))
        shifted.recvbuf = NULL;
    else if (call->recvbuf != MPI_IN_PLACE)
        shifted.recvbuf = moved(call->recvbuf, shift);

    const struct original original = {call->datatype, call->op, shift,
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
