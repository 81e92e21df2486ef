#include "patches/support/open_mpi_objects.h"
#include "shim/libraries/abi/open_mpi_request.h"
#include "shim/mpi/communicator.h"
#include "shim/mpi/object_table.h"

extern const struct fix nbc_freed_comm;

static _Atomic(int (*)(struct open_mpi_request **)) original_free;
static _Atomic(const struct opal_class *) libnbc_class;

/* A record in the table of objects would make every wait and test pass through us. */
static int free_request(struct open_mpi_request **request)
{
    void *const comm = (*request)->owner;
    (*request)->free = original_free;
    struct open_mpi_request *const given = *request;
    const int error = original_free(request);
    if (error == MPI_SUCCESS)
        open_mpi_release(comm);
    else
        given->free = free_request;
    return error;
}

struct holder {
    struct record record;
    mpi_comm comm;
};

struct watched {
    struct record record;
    int32_t idle_references;
};

static void let_go(struct record *record)
{
    open_mpi_release(((struct holder *)record)->comm);
}

static bool is_of_libnbc(const struct open_mpi_request *request)
{
    const struct opal_class *class = ((const struct opal_object *)request)->class;
    if (class != libnbc_class && strcmp(class->name, "ompi_coll_libnbc_request_t") == 0)
        libnbc_class = class;
    return class == libnbc_class;
}

static void hold(struct open_mpi_request *request, mpi_comm comm, enum form form)
{
    static const struct record_type holders = {KIND_REQUEST, sizeof(struct holder), .free = let_go,
                                               .persistent = true};
    if (!is_of_libnbc(request) || request->owner != comm || request->free == free_request ||
        !fix_engage(&nbc_freed_comm))
        return;
    if (form == PERSISTENT) {
        if (!record_find(&holders, request) &&
            record_add(&holders, request, &(struct holder){.comm = comm}.record))
            open_mpi_retain(comm);
        return;
    }
    if (!original_free)
        original_free = request->free;
    if (request->free != original_free) {
        fix_give_up(&nbc_freed_comm, "the request has a layout that mpimend does not know");
        return;
    }
    open_mpi_retain(comm);
    request->free = free_request;
}

static int after(int error, const struct call *call, mpi_comm comm,
                 const struct mpi_request_cell *request)
{
    if (error == MPI_SUCCESS && comm != MPI_COMM_WORLD && comm != MPI_COMM_SELF)
        hold((struct open_mpi_request *)mpi_request_load(request, 0), comm, call->symbol->form);
    return error;
}

static int hold_for_collective(struct collective_call *call, const struct step *next)
{
    return after(pass_on(call, next), &call->head, call->comm, call->request);
}

/* These also use the communicator of the local group, which MPI_Comm_free takes away at once. */
static bool scatters_between_groups(const struct reduce_call *call)
{
    const unsigned function = call->symbol->function;
    return (function == CALL_Reduce_scatter || function == CALL_Reduce_scatter_block) &&
           comm_is_inter(call->comm);
}

/* Anything under way on a communicator holds a reference to it. */
static void warn_if_in_use(struct record *record)
{
    if (((const struct opal_object *)record->handle)->references >
        ((struct watched *)record)->idle_references)
        fix_give_up(&nbc_freed_comm, "a reduce-scatter may be under way on the intercommunicator");
}

static int hold_for_reduction(struct reduce_call *call, const struct step *next)
{
    static const struct record_type watched = {KIND_COMM, sizeof(struct watched),
                                               .free = warn_if_in_use};
    if (scatters_between_groups(call))
        record_add(&watched, call->comm,
                   &(struct watched){.idle_references =
                                         ((const struct opal_object *)call->comm)->references}
                        .record);
    return after(pass_on(call, next), &call->head, call->comm, call->request);
}

const struct fix nbc_freed_comm = {
    .id = "nbc-freed-comm",
    .summary = "A non-blocking or persistent collective crashes if its communicator is freed first",
    .cause = "Open MPI's coll/libnbc component takes no reference to the communicator.",
    .repair = "A reference is held until the request ends, as for a send or a receive.",
    .limits =
        "Not mended: releases before 4.0. A reduce-scatter on an intercommunicator only warns.",
    .calls = "MPI_Ibarrier MPI_Ibcast MPI_Igather* MPI_Iscatter* MPI_Iall* MPI_Ireduce* MPI_Iscan "
             "MPI_Iexscan MPI_Ineighbor_*",
    .harm = HARM_CRASH,
    .scope = SCOPE_RANK,
    .is_partial = true,
    .affects = RANGES({LIBRARY_OPEN_MPI, .since = VERSION(3, 1, 0)}),
    .needs = NEEDS({.library = LIBRARY_OPEN_MPI,
                    .since = VERSION(4, 0, 0),
                    .otherwise = "this fix works only with Open MPI 4 and later"},
                   NEED_KNOWN_RELEASE, NEED_RELEASE_BUILD),
    .after_start = op_layout_check,
    .order = ORDER_LAST,
    .hooks = HOOKS(ON_FAMILY_FORMS(collective, NONBLOCKING | PERSISTENT, hold_for_collective),
                   ON_FAMILY_FORMS(reduce, NONBLOCKING | PERSISTENT, hold_for_reduction)),
};
