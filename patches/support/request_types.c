#include "patches/support/request_types.h"

#include "shim/libraries/abi/open_mpi_op.h"
#include "shim/libraries/abi/open_mpi_request.h"
#include "shim/mpi/collective.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/type_contents.h"

#include <stdlib.h>

struct owner {
    struct record record;
    struct request_types *types;
};

struct request_types *request_types_make(size_t cells)
{
    struct request_types *const types = malloc(sizeof *types + 2 * cells * sizeof(mpi_type));
    if (!types)
        return NULL;
    types->held_count = 0;
    types->held = types->cells + cells;
    for (size_t i = 0; i < cells; i++)
        types->cells[i] = MPI_BYTE;
    return types;
}

static bool is_derived(mpi_type type)
{
    return type && type != MPI_DATATYPE_NULL && !type_is_predefined(type);
}

void request_types_set(struct request_types *types, size_t cell, mpi_type type)
{
    types->cells[cell] = type;
    if (is_derived(type)) {
        open_mpi_retain(type);
        types->held[types->held_count++] = type;
    }
}

static void release(struct request_types *types)
{
    for (size_t i = 0; i < types->held_count; i++)
        mpi_Type_free(&types->held[i]);
    free(types);
}

static void drop(struct record *record)
{
    for (struct request_types *next, *types = ((struct owner *)record)->types; types;
         types = next) {
        next = types->next;
        release(types);
    }
}

/* If there is no memory to note them, they are kept for good. */
static void add_to_request(struct request_types *types, mpi_request request, bool persistent)
{
    static const struct record_type owners[] = {
        {KIND_REQUEST, sizeof(struct owner), .free = drop},
        {KIND_REQUEST, sizeof(struct owner), .free = drop, .persistent = true}};
    struct owner *const owner =
        (struct owner *)record_add(&owners[persistent], request, &(struct owner){0}.record);
    if (owner) {
        types->next = owner->types;
        owner->types = types;
    }
}

int request_types_give(struct request_types *types, const struct collective_call *call, int error)
{
    mpi_request request =
        error == MPI_SUCCESS && call->request ? mpi_request_load(call->request, 0) : NULL;
    if (request && !open_mpi_request_is_shared(request))
        add_to_request(types, request, call->symbol->form == PERSISTENT);
    else
        release(types);
    return error;
}

static const struct mpi_type_cell *copy_array(struct request_types *types, size_t first,
                                              const struct mpi_type_cell *array, int length)
{
    if (length > 0 && !array)
        return NULL;
    for (size_t i = 0; i < (size_t)length; i++)
        request_types_set(types, first + i, mpi_type_load(array, i));
    return (const struct mpi_type_cell *)&types->cells[first];
}

int pass_on_with_lasting_types(struct collective_call *call, const struct step *next, int room)
{
    const struct significant blocks = significant_blocks(call);
    const size_t sent = (size_t)(blocks.sent > room ? blocks.sent : room);
    const size_t received = (size_t)(blocks.received > room ? blocks.received : room);
    struct request_types *const types = request_types_make(sent + received);
    if (!types)
        return comm_raise(call->comm, MPI_ERR_NO_MEM);
    struct collective_call lasting = *call;
    lasting.sendtypes = copy_array(types, 0, call->sendtypes, blocks.sent);
    lasting.recvtypes = copy_array(types, sent, call->recvtypes, blocks.received);
    return request_types_give(types, call, pass_on(&lasting, next));
}

static bool holds_derived(const struct mpi_type_cell *array, int length)
{
    for (size_t i = 0; array && i < (size_t)length; i++)
        if (is_derived(mpi_type_load(array, i)))
            return true;
    return false;
}

bool has_derived_types(const struct collective_call *call)
{
    const struct significant blocks = significant_blocks(call);
    return holds_derived(call->sendtypes, blocks.sent) ||
           holds_derived(call->recvtypes, blocks.received);
}
