#include "patches/support/held_handles.h"

#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/mpi/object_table.h"
#include "shim/mpi/type_contents.h"

#include <stdlib.h>

struct reference {
    struct reference *next;
    mpi_type type; /* or NULL, for */
    mpi_op op;
};

struct holder {
    struct record record;
    struct reference *references;
};

static void let_go(struct record *record)
{
    for (struct reference *next, *one = ((struct holder *)record)->references; one; one = next) {
        next = one->next;
        if (one->type)
            mpi_Type_free(&one->type);
        else
            mpi_Op_free(&one->op);
        free(one);
    }
}

static bool hold(const struct mpi_request_cell *request, mpi_type type, mpi_op op)
{
    static const struct record_type holders = {KIND_REQUEST, sizeof(struct holder), .free = let_go,
                                               .persistent = true};
    struct holder *const holder = (struct holder *)record_add(
        &holders, mpi_request_load(request, 0), &(struct holder){0}.record);
    struct reference *const reference = holder ? malloc(sizeof *reference) : NULL;
    open_mpi_retain(type ? (void *)type : op);
    if (reference) {
        *reference = (struct reference){holder->references, type, op};
        holder->references = reference;
    }
    return true;
}

bool hold_type(const struct mpi_request_cell *request, mpi_type type)
{
    return type && type != MPI_DATATYPE_NULL && !type_is_predefined(type) &&
           hold(request, type, NULL);
}

bool hold_for_reduction(const struct reduce_call *call)
{
    const bool holds_type = hold_type(call->request, call->datatype);
    return (!op_is_predefined(call->op) && hold(call->request, NULL, call->op)) || holds_type;
}
